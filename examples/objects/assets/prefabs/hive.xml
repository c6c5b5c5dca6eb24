<Circle radius="52" fill="#b9772b" stroke="#5e3a10" stroke-width="5">
  <Hive/>
  <Label name="sign" font-size="26" weight="700"/>
</Circle>
