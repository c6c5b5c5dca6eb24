<Sprite image="art/sheet.png" scale="2">
  <Walker speed="75" heading="1 0" lives="3"/>
  <Label name="tag" text="Bee" y="9"/>
  <NineSlice image="art/sheet.png" insets="4" size="40 40"/>
  <Rectangle size="9 9"/>
  <Circle radius="4"/>
  <Particles rate="20" life="1"/>
</Sprite>
