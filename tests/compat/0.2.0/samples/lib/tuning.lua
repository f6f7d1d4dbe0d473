-- A module of the rules, the control script, the tests and the bots.
return {boost = 2, dash = 1, probe = 2}
