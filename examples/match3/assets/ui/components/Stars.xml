<Component name="Stars">
  <Param name="lit"/>
  <Param name="size"/>
  <Row justify="center" gap="4">
    <Image src="art/star.png" width="$size" if="$lit >= 1"/>
    <Image src="art/star.png" width="$size" if="$lit >= 2"/>
    <Image src="art/star.png" width="$size" if="$lit >= 3"/>
  </Row>
</Component>
