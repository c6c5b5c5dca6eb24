"""The window on cocos2d's Director, and Coir as a layer of a cocos2d game."""
