<Window modal="true" padding="8 4">
  <Component name="Card">
    <Param name="title"/>
    <Param name="size" default="20"/>
    <Panel><Label id="title" text="$title" font-size="$size"/><Slot/></Panel>
  </Component>
  <Card id="hat" title="{player.name}" width="80%">
    <Button id="buy" text="Buy" icon="art/sheet.png" on-click="shop.buy" if="features.shop"/>
  </Card>
  <Row wrap="true" gap="4">
    <Label text="{player.gold} coin" text-plural="{player.gold} coins"/>
    <RichText text="[b]A[/b] [link=x]b[/link]"/>
    <Image src="art/hash.json#a"/>
    <Spacer/>
  </Row>
</Window>
