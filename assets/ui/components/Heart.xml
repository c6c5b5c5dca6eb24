<?xml version="1.0" encoding="utf-8"?>
<Component>
  <Param name="number"/>
  <Stack if="night.capacity >= $number">
    <Image src="heart" width="36" opacity="0.2"/>
    <Image src="heart" width="36" if="night.hearts >= $number"/>
  </Stack>
</Component>
