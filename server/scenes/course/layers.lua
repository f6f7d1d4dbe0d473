-- The collision layers, which the level's script also reads. A zone is a trigger: a checkpoint or the finish.
return {course = 1, runner = 2, bar = 4, ragdoll = 8, zone = 16, water = 32}
