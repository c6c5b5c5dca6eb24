<?xml version="1.0" encoding="utf-8"?>
<Component>
  <Param name="title"/>
  <Row gap="20">
    <Button id="back" class="round" icon="back" closes="true"/>
    <Label class="title" text="$title"/>
    <Spacer/>
    <Slot/>
  </Row>
</Component>
