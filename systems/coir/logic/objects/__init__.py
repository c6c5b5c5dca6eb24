"""Game objects: components on nodes, queries, logic systems and prefabs."""
