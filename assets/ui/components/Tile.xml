<?xml version="1.0" encoding="utf-8"?>
<Component>
  <Param name="icon"/>
  <Param name="text"/>
  <Button class="secondary" grow="1" height="160" padding="0 8">
    <Column align="center" justify="center" gap="4">
      <Image src="$icon" height="84"/>
      <Label class="small" text="$text"/>
    </Column>
  </Button>
</Component>
