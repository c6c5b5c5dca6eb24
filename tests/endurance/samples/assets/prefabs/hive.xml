<Node>
  <Prefab source="bee" name="queen" x="5"><Walker speed="150"/><Label name="tag" y="-6"/></Prefab>
  <Camera/>
  <Arc radius="9"/>
  <TileMap file="maps/field.tmx"/>
</Node>
