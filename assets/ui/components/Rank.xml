<?xml version="1.0" encoding="utf-8"?>
<Component>
  <Param name="name"/>
  <Param name="points"/>
  <Panel class="card" padding="18 28">
    <Row gap="20">
      <Label class="heading" text="{ordinal}" width="64" text-color="#a3c6cc"/>
      <Label id="name" text="$name" grow="1" wrap="false" overflow="ellipsis"/>
      <Label id="points" class="heading gold" text="$points"/>
    </Row>
  </Panel>
</Component>
