<?xml version="1.0" encoding="utf-8"?>
<!-- Its logic is Python: client/menu.py. -->
<Window transition="fade" padding="170 60 100" gap="24">
  <Label class="logo" text="{app.title}"/>
  <Label id="message" class="heading" align="center"/>
  <Row justify="center" gap="12" if="account.best">
    <Image src="art/star.png" width="52"/>
    <Label id="best" class="heading" text="Best {account.best}"/>
  </Row>
  <Spacer/>
  <Button id="play" text="Play" width="400" align-self="center" autofocus="true"/>
</Window>
