<?xml version="1.0" encoding="utf-8"?>
<Component>
  <Param name="number"/>
  <Stack>
    <Image src="heart" opacity="0.18"/>
    <Image src="heart" if="status.lives >= $number"/>
  </Stack>
</Component>
