extends "../case.gd"
## Nodes that are freed, moved, copied and replaced at awkward moments.

const MINER := """(
	blackboard: {"ore": Number(0)},
	actions: {"dig": (effects: {"ore": "ore + 1"}), "cough": (instant: true), "nod": ()},
	characters: {
		"miner": (brain: Do("dig")),
		"cougher": (brain: Sequence([Do("cough"), Do("dig")])),
		"nodder": (brain: Sequence([Do("nod"), Wait(99)])),
	},
)"""


class Miner:
	extends Node2D

	var notes := []

	func do_dig(action: TemperamentAction) -> void:
		var lamp: Node2D = $Lamp
		await action.wait(1.0)
		lamp.hide()
		notes.append(action.stop_reason)

	func do_nod() -> void:
		notes.append("nod")


# A branch that is not in the tree yet.
func _level(properties: Dictionary = {}) -> Node:
	var level := Node.new()
	level.name = "Level"
	var body := add(level, Miner.new(), {"name": "Miner"})
	add(body, TemperamentAgent.new(), properties.merged({"name": "Mind", "character": "miner"}))
	add(body, Node2D.new(), {"name": "Lamp"})
	return level


func _enter(level: Node) -> TemperamentAgent:
	return add(self, level).get_node("Miner/Mind")


func test_a_method_tidies_up_while_its_queued_body_is_whole() -> void:
	start(MINER)
	for path: String in ["Level", "Level/Miner"]:
		var notes: Array = _enter(_level()).get_parent().notes
		run_for(0.2)
		get_node(path).queue_free()
		await frames(2)
		same([notes, crowd.agent_count()], [["removed"], 0])


func test_a_method_is_not_woken_in_a_body_that_is_half_freed() -> void:
	start(MINER)
	var mind := _enter(_level())
	var notes: Array = mind.get_parent().notes
	run_for(0.2)
	var action := mind.actions()[0]
	var ends := []
	action.ended.connect(ends.append.bind("ended"))
	mind.get_parent().free()
	await frames(2)
	same([notes, ends, action.stop_reason], [[], ["ended"], "removed"])


func test_an_action_that_nobody_holds_still_says_that_it_has_ended() -> void:
	start(MINER)
	var mind := add_agent(Node2D.new(), Vector2.ZERO, {"character": "miner"})
	var ends := []
	mind.action_started.connect(func(action: TemperamentAction) -> void: action.ended.connect(ends.append.bind(1)))
	run_for(0.2)
	mind.get_parent().free()
	await frames(2)
	same(ends, [1])


func test_an_actor_that_outlives_the_body_is_woken() -> void:
	start(MINER)
	var actor: Miner = add(self, Miner.new())
	add(actor, Node2D.new(), {"name": "Lamp"})
	var mind := add_agent(Node2D.new(), Vector2.ZERO, {"character": "miner", "actor": actor})
	run_for(0.2)
	mind.get_parent().free()
	await frames(2)
	same(actor.notes, ["removed"])


func test_a_handler_may_free_the_body_of_its_own_agent() -> void:
	start(MINER)
	var mind := _enter(_level({"character": "cougher"}))
	mind.instant_action.connect(_free_miner)
	run_for(0.3)
	logged.assign(logged.filter(func(message: String) -> bool: return "while a signal" not in message))
	same(crowd.agent_count(), 0)


func _free_miner(_action: TemperamentAction) -> void:
	$Level/Miner.free()


func test_an_action_fails_when_its_actor_is_freed() -> void:
	start(MINER)
	var actor := _level().get_node("Miner")
	actor.get_node("Mind").free()
	var mind := add_agent(Node2D.new(), Vector2.ZERO, {"character": "miner", "actor": actor})
	run_for(0.2)
	var action := mind.actions()[0]
	actor.get_parent().free()
	mind.action_started.connect(func(_action: TemperamentAction) -> void: pass)
	run_for(0.1)
	same([action.is_running, mind.number("ore")], [false, 0.0])


func test_a_body_that_is_moved_out_of_a_queued_level_keeps_its_mind() -> void:
	start(MINER)
	var mind := _enter(_level())
	mind.set_value("ore", 7)
	$Level.queue_free()
	mind.get_parent().reparent(self)
	await frames(2)
	same(mind.number("ore"), 7.0)


func test_a_paused_agent_stands_still_in_its_action() -> void:
	start(MINER)
	var mind := _enter(_level())
	run_for(0.5)
	mind.set_paused(true)
	run_for(2.0)
	same(mind.number("ore"), 0.0)
	mind.set_paused(false)
	run_for(0.7)
	same(mind.number("ore"), 1.0)


func test_a_copy_of_a_body_gets_a_mind_of_its_own() -> void:
	start(MINER)
	var mind := add_agent(Node2D.new(), Vector2.ZERO, {"name": "Mind", "character": "miner"})
	var twin: TemperamentAgent = add(self, mind.get_parent().duplicate()).get_node("Mind")
	check(twin.id != 0 and twin.entity_id != mind.entity_id, "the copy has joined")


func test_a_new_level_passes_over_the_crowd_of_the_one_that_it_replaces() -> void:
	write("user://case/main.ron", MINER)
	var levels := [_level(), _level()]
	for level: Node in levels:
		add(level, TemperamentCrowd.new(), {"name": "Crowd", "project": "user://case/main.ron"})
	_enter(levels[0])
	var mind := _enter(levels[1])
	levels[0].queue_free()
	await frames(2)
	check(mind.crowd == levels[1].get_node("Crowd") and mind.id != 0, "it is in its own level's crowd")


func test_a_level_that_replaces_itself_within_a_frame_keeps_its_ids() -> void:
	start(MINER)
	var entity := _enter(_level()).entity_id
	var old := $Level
	remove_child(old)
	old.queue_free()
	same(_enter(_level()).entity_id, entity)
	$Level.queue_free()
	var mind := _enter(_level({"entity_id": entity}))
	await frames(2)
	same([crowd.agents(), crowd.entities()], [[mind.id], [entity]])


func test_a_level_on_its_way_out_takes_no_saved_agent_with_it() -> void:
	start(MINER)
	_enter(_level()).set_value("ore", 7)
	var save := crowd.save()
	$Level.queue_free()
	crowd.restore(save)
	await frames(2)
	same(_enter(_level()).number("ore"), 7.0)


func test_a_start_that_waits_in_a_save_is_carried_out_once() -> void:
	start(MINER)
	var mind := _enter(_level({"character": "nodder"}))
	crowd.think()
	crowd.restore(crowd.save())
	run_for(0.3)
	same(mind.get_parent().notes, ["nod"])


func test_an_id_or_a_character_that_is_set_too_late_is_refused() -> void:
	start('(characters: {"cat": (), "dog": ()})')
	var mind := add_agent(Node2D.new(), Vector2.ZERO, {"character": "cat"})
	mind.entity_id = 7
	was_logged("`entity_id`")
	mind.character = "dog"
	was_logged("`character`")
	same(crowd.body_of(mind.entity_id), mind.get_parent())
	mind.get_parent().free()
	same(crowd.entities(), [])
