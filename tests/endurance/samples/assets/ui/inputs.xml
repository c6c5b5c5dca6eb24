<Window>
  <Grid columns="3">
    <Switch checked="{features.shop}"/>
    <Slider value="{preferences.volume}"/>
    <ProgressBar value="0.5"/>
    <TextField text="{player.name}"/>
    <Joystick/>
    <RadioGroup value="a"><Radio value="a" text="A"/><CheckBox text="B"/></RadioGroup>
  </Grid>
  <Stack><Dropdown value="a"><Option value="a" text="A"/></Dropdown></Stack>
  <Tabs><Option text="A"/><Option text="B"/></Tabs>
</Window>
