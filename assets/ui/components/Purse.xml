<?xml version="1.0" encoding="utf-8"?>
<Component>
  <Panel class="pill" padding="0 30 0 20">
    <Row gap="12"><Image src="coin_large" height="52"/><Label id="gold" class="heading gold" text="{player.gold:,}"/></Row>
  </Panel>
</Component>
