<?xml version="1.0" encoding="utf-8"?>
<Component>
  <Param name="number"/>
  <Stack>
    <Image src="art/heart.png" opacity="0.18"/>
    <Image src="art/heart.png" if="status.lives >= $number"/>
  </Stack>
</Component>
