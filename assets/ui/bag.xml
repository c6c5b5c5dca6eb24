<?xml version="1.0" encoding="utf-8"?>
<Window class="page">
  <Header title="Bag"/>
  <Label class="caption" align="center" text="You wear one lantern, one cloak and one pair of boots"/>
  <Column grow="1" justify="center" align="center" gap="24" padding="0 60 160" if="not owned">
    <Image src="bag"/>
    <Label class="heading" align="center" text="Nothing here yet. Each night earns gold for the shop."/>
  </Column>
  <GridView id="owned" items="{owned}" columns="2" selectable="false" grow="1" if="owned">
    <Panel class="card" gap="6" padding="20">
      <Image src="{item.id}" height="96"/>
      <Label id="name" class="heading" align="center" text="{item.name}" wrap="false" overflow="shrink"/>
      <Label class="caption" align="center" text="{item.text}" wrap="false" overflow="shrink"/>
      <Button id="wear" class="small secondary" margin="10 0 0" text="Wear" on-click="bag.wear" if="not item.worn"/>
      <Label class="small gold" margin="10 0 0" height="68" align="center" text="Worn" if="item.worn"/>
    </Panel>
  </GridView>
</Window>
