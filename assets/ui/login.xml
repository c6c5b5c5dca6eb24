<?xml version="1.0" encoding="utf-8"?>
<Window modal="true">
  <Panel class="dialog" anchor="center" gap="20">
    <Label class="title" text="Log in"/>
    <TextField id="account" placeholder="Account" max-length="16"/>
    <TextField id="password" placeholder="Password" password="true" max-length="64"/>
    <Label id="problem" text="{problem}" text-color="#ff9d94" align="center" if="problem"/>
    <Button id="enter" text="Log in" enabled="{not busy}"/>
    <Button id="create" class="secondary" text="Create an account" enabled="{not busy}"/>
    <Button id="guest" class="flat small" text="Stay a guest" closes="true"/>
  </Panel>
</Window>
