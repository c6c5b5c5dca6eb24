<Window script="menu.lua" padding="130 48 60" gap="36">
  <Row justify="center" gap="8">
    <Image id="ruby" src="art/ruby.png" width="120"/>
    <Image id="emerald" src="art/emerald.png" width="150"/>
    <Image id="sapphire" src="art/sapphire.png" width="120"/>
  </Row>
  <Label class="logo" text="{app.title}"/>
  <Label class="heading" align="center" text="Swap two gems to line up three"/>
  <GridView id="levels" items="{levels}" columns="3" gap="20" grow="1">
    <Button id="level" height="190" enabled="{item.open}">
      <Column anchor="center">
        <Label class="figure" text="{item.id}"/>
        <Stars lit="item.stars" size="48"/>
      </Column>
    </Button>
  </GridView>
  <Switch id="mute" text="Mute" checked="{preferences.muted}" align-self="center"/>
</Window>
