<Window padding="48" align="center">
  <Label id="title" text="{title}" font-size="56"/>
  <Spacer/>
  <Button id="next" text="{button}" width="280" on-click="next"/>
</Window>
