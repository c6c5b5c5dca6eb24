<?xml version="1.0" encoding="utf-8"?>
<Window class="screen" padding="24 24 0" gap="24">
  <Component name="Card">
    <Param name="title"/>
    <Panel width="600" max-width="100%">
      <Label class="heading" text="$title"/>
      <Slot/>
    </Panel>
  </Component>
  <Component name="Page">
    <ScrollView padding="0 0 24">
      <Row wrap="true" gap="24" align="stretch" justify="center"><Slot/></Row>
    </ScrollView>
  </Component>

  <Tabs id="tabs" value="{tab}" width="100%" max-width="900" align-self="center">
    <Option text="Controls"/>
    <Option text="Text"/>
    <Option text="Lists"/>
  </Tabs>
  <PageView page="{tab}" dots="false" grow="1">
    <Page>
      <Card title="Buttons">
        <Grid columns="2" gap="20">
          <Button id="alert" text="Alert" icon="art/spark.png"/>
          <Button id="confirm" class="success" text="Confirm"/>
          <Button id="loading" class="secondary" text="Loading"/>
          <Button class="danger" text="Danger"/>
          <Button class="flat" text="Flat"/>
          <Button text="Disabled" enabled="false"/>
        </Grid>
      </Card>
      <Card title="Choices">
        <Switch text="Music" checked="true"/>
        <CheckBox text="Show hints" checked="true"/>
        <RadioGroup value="{level}">
          <Row gap="32" wrap="true">
            <Radio value="easy" text="Easy"/>
            <Radio value="normal" text="Normal"/>
            <Radio value="hard" text="Hard"/>
          </Row>
        </RadioGroup>
        <Dropdown id="level" value="{level}">
          <Option value="easy" text="Easy"/>
          <Option value="normal" text="Normal"/>
          <Option value="hard" text="Hard"/>
        </Dropdown>
      </Card>
      <Card title="Amounts">
        <Slider id="volume" value="{volume}"/>
        <Row gap="28">
          <ProgressBar value="{volume}" grow="1"/>
          <ProgressBar shape="ring" value="{volume}"><Label text="{volume:.0%}" align="center"/></ProgressBar>
          <ProgressBar spin="true"/>
        </Row>
      </Card>
      <Card title="Joystick">
        <Row gap="28">
          <Joystick value="{stick}"/>
          <Label text="x {stick.0:+.2f}&#10;y {stick.1:+.2f}" grow="1"/>
          <Image src="art/hero0.png"/>
        </Row>
      </Card>
    </Page>

    <Page>
      <Card title="Labels">
        <Label text="A label wraps within the room that it has, and is sharp at any size."/>
        <Label text="This one is cut short with an ellipsis when it runs out of room" wrap="false" overflow="ellipsis"/>
        <Label class="title" text="Outlined" text-color="#ffcf4d" outline-color="#7a2e0e" outline-width="4"/>
        <Label class="caption" text="A caption, for small print"/>
      </Card>
      <Card title="Rich text">
        <RichText text="[b]Bold[/b], [i]italic[/i] and [color=#ffcf4d]coloured[/color] words, an icon [icon=art/heart.png] and a [link=shop]link[/link]."/>
        <RichText text="Hello, [b]{name or 'stranger'}[/b]!"/>
        <TextField id="name" text="{name}" placeholder="Your name" max-length="24"/>
        <TextField placeholder="Password" password="true"/>
      </Card>
      <Card title="Pages">
        <PageView height="240">
          <Image src="art/slime0.png" fit="none"/>
          <Image src="art/bat0.png" fit="none"/>
          <Stack>
            <Image src="art/hero0.png" anchor="center"/>
            <Label class="caption" text="The end" anchor="top"/>
          </Stack>
        </PageView>
      </Card>
    </Page>

    <Column gap="24" padding="0 0 24">
      <Panel grow="1">
        <Label class="heading" text="{rows.length:,} rows"/>
        <ListView id="rows" items="{rows}" grow="1">
          <Row gap="16" padding="12 16">
            <Image src="art/spark.png"/>
            <Label text="Row {item:,}"/>
            <Spacer/>
            <Label class="caption" text="Tap to select"/>
          </Row>
        </ListView>
      </Panel>
      <Panel grow="1">
        <Label class="heading" text="A grid"/>
        <GridView items="{cells}" grow="1">
          <Panel class="inset" min-width="140" height="140" padding="0" margin="4"><Image src="{item}" fit="none" anchor="fill"/></Panel>
        </GridView>
      </Panel>
    </Column>
  </PageView>
</Window>
