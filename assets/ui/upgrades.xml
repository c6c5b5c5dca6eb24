<?xml version="1.0" encoding="utf-8"?>
<Window modal="true" back="ignore" veil="#06101890">
  <Panel class="dialog" anchor="center" width="92%" max-width="660" padding="32 26">
    <Label class="title gold" text="Level {night.level}"/>
    <Label class="caption" align="center" margin="-20 0 0" text="Choose one"/>
    <ListView id="cards" items="{cards}" selectable="false" gap="18" bar="false" bounce="false">
      <Button id="card" class="secondary" height="150" padding="0 22" on-click="upgrade.choose">
        <Row gap="20">
          <Image src="{item.upgrade.id}" width="96"/>
          <Column grow="1" gap="2">
            <Row>
              <Label class="heading" text="{item.name}" grow="1" wrap="false" overflow="shrink"/>
              <Label class="small gold" text="{item.rank}/{item.upgrade.ranks}"/>
            </Row>
            <Label class="caption" text-color="#d5e9ec" text="{item.text}"/>
          </Column>
        </Row>
      </Button>
    </ListView>
  </Panel>
</Window>
