<?xml version="1.0" encoding="utf-8"?>
<Window class="page">
  <Header title="Shop"><Purse/></Header>
  <ListView id="wares" items="{wares}" selectable="false" grow="1">
    <Panel class="card">
      <Row gap="18">
        <Image src="{item.id}" width="96"/>
        <Column grow="1">
          <Label id="name" class="heading" text="{item.name}" wrap="false" overflow="shrink"/>
          <Label class="caption" text="{item.text}" wrap="false" overflow="shrink"/>
        </Column>
        <Button id="buy" class="small success" width="176" padding="0 12" icon="coin_large" text="{item.price:,}"
                on-click="shop.buy" enabled="{player.gold >= item.price}" if="not item.owned"/>
        <Label class="small gold" width="176" align="center" text="In your bag" if="item.owned"/>
      </Row>
    </Panel>
  </ListView>
</Window>
