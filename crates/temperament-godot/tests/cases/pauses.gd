extends "../case.gd"
## A game's own pause of an agent, beside the pause of a node whose processing is disabled.

const MINER := '(actions: {"dig": ()}, characters: {"miner": (brain: Do("dig"))})'


func _miner(properties: Dictionary = {}) -> TemperamentAgent:
	return add_agent(Node2D.new(), Vector2.ZERO, properties.merged({"character": "miner"}))


func test_a_move_to_or_from_a_disabled_parent_pauses_and_resumes() -> void:
	start(MINER)
	var mind := _miner()
	mind.get_parent().reparent(add(self, Node.new(), {"process_mode": PROCESS_MODE_DISABLED}))
	check(mind.is_paused(), "it is paused under a disabled parent")
	mind.get_parent().reparent(self)
	check(not mind.is_paused(), "it runs again")
	mind.set_paused(true)
	mind.get_parent().reparent(add(self, Node.new()))
	check(mind.is_paused(), "a move leaves the game's own pause alone")


func test_the_games_own_pause_outlasts_a_disabling_and_a_save_made_during_it() -> void:
	start(MINER)
	var mind := _miner()
	mind.set_paused(true)
	mind.process_mode = PROCESS_MODE_DISABLED
	var save := crowd.save()
	mind.process_mode = PROCESS_MODE_INHERIT
	check(mind.is_paused(), "it is still paused when it is enabled")
	crowd.restore(save)
	check(mind.is_paused(), "it is paused in the save")


func test_a_pause_or_a_resumption_of_a_disabled_agent_waits_until_it_is_enabled() -> void:
	start(MINER)
	var mind := _miner()
	for paused: bool in [true, false]:
		mind.process_mode = PROCESS_MODE_DISABLED
		mind.set_paused(paused)
		check(mind.is_paused(), "it is paused while it is disabled")
		mind.process_mode = PROCESS_MODE_INHERIT
		same(mind.is_paused(), paused)


func test_a_pause_by_name_waits_for_a_disabled_agent_too() -> void:
	start(MINER)
	var mind := _miner()
	for paused: bool in [true, false]:
		mind.process_mode = PROCESS_MODE_DISABLED
		crowd.request("set_paused", {"agent": mind.id, "paused": paused})
		check(mind.is_paused(), "it is paused while it is disabled")
		mind.process_mode = PROCESS_MODE_INHERIT
		same(mind.is_paused(), paused)


func test_an_extracted_agent_takes_only_the_games_own_pause_along() -> void:
	start(MINER)
	for paused: bool in [true, false]:
		var mind := _miner()
		mind.set_paused(paused)
		mind.process_mode = PROCESS_MODE_DISABLED
		var inserted: int = crowd.insert_agent(crowd.extract_agent(mind.id))[0]
		same(crowd.is_paused(inserted), paused)


func test_a_disabled_agent_is_paused_when_it_joins_a_paused_tree_and_after_a_restore() -> void:
	start(MINER)
	var mind := _miner()
	var save := crowd.save()
	mind.process_mode = PROCESS_MODE_DISABLED
	crowd.restore(save)
	check(mind.is_paused(), "it stays paused")
	get_tree().paused = true
	var late := _miner({"process_mode": PROCESS_MODE_DISABLED})
	get_tree().paused = false
	check(late.is_paused(), "it starts paused")


func test_an_agent_that_was_saved_while_disabled_runs_in_an_enabled_node() -> void:
	start(MINER)
	var mind := _miner({"process_mode": PROCESS_MODE_DISABLED})
	var save := crowd.save()
	check(mind.is_paused(), "saving leaves it paused")
	mind.process_mode = PROCESS_MODE_INHERIT
	crowd.restore(save)
	check(not mind.is_paused(), "it runs")
