"""Sprite atlases from TexturePacker, cocos2d and Aseprite."""
