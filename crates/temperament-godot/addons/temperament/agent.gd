class_name TemperamentAgent
extends TemperamentAgentCalls
## The mind of its parent. For an action such as [code]wave[/code] it calls the parent's [code]do_wave[/code], and the
## action lasts until that method returns.

## An action has begun. If no method carries it out, end it with [method TemperamentAction.succeed].
signal action_started(action: TemperamentAction)
## A running action has new arguments, or a new route.
signal action_updated(action: TemperamentAction)
## An action was cancelled, for its [member TemperamentAction.stop_reason].
signal action_stopped(action: TemperamentAction)
## An [code]instant[/code] action happens. It needs no outcome.
signal instant_action(action: TemperamentAction)
## A tactic has won. Its target is an entity's id, or [code]null[/code].
signal tactic_began(tactic: String, target: Variant)
## The agent is in a new state. No state is an empty string.
signal state_changed(state: String, previous: String)
## After [method watch_change] or [method watch_emotions].
signal value_changed(key: String, value: float, previous: float)
## After [method watch_threshold].
signal threshold_crossed(key: String, threshold: float, rising: bool)
## After [method set_game_routes]. Call [method answer_route].
signal route_requested(from: Variant, to: Variant, within: float)
## After [method set_game_rays], if [member sight_mask] is empty. Call [method answer_rays].
signal rays_requested(batch: int, rays: Array)

## Which way an agent looks.
enum Gaze {
	MOTION,  ## The way that its body last moved.
	FORWARD,  ## Along its body's X axis in 2D, and its -Z axis in 3D.
	MANUAL,  ## As [method set_facing] says.
}

const PhysicsRays := preload("physics_rays.gd")
## In the project's units. A shorter move is the jitter of physics, and turns nobody.
const _SHORTEST_MOVE := 0.001

## One of the project's [code]characters[/code].
@export var character: String = "":
	set(value):
		if _is_joined and value != character:
			crowd._fail(self, "set `character` before the node enters the tree")
		else:
			character = value

## The group that it starts in, or empty for the default one.
@export var group: String = ""
## The node that has the [code]do_[/code] methods. Left empty, it is the parent.
@export var actor: Node
## In the project's units a second. Without a [code]do_travel[/code], the agent slides its body along each route at
## this speed. At 0 it does not.
@export var speed: float = 3.0
## Which way it looks.
@export var gaze: Gaze = Gaze.MOTION

## The physics layers that block its sight. With none, the walls of its map do.
@export_flags_2d_physics var sight_mask: int = 0:
	set(value):
		sight_mask = value
		if id != 0:
			set_game_rays(sight_mask != 0)

## In 3D, how far above the origin of each body a line of sight runs.
@export var eye_height: float = 1.6

# The running actions, by the serial numbers of their tickets.
var _actions: Dictionary = {}
var _unhandled: Dictionary = {}
var _last_position: Variant = null
# Whether it is paused because its processing is disabled.
var _is_disabled := false
# While it is disabled, whether the game has paused it too.
var _stays_paused := false
# Whether each action that ran in the save has started here, by its serial number.
var _resumed: Dictionary = {}


func _notification(what: int) -> void:
	# Godot sends neither of the first two when a node moves to or from a disabled parent.
	if what in [NOTIFICATION_DISABLED, NOTIFICATION_ENABLED, NOTIFICATION_POST_ENTER_TREE] and id != 0:
		_follow_process_mode()


## The actions that run, oldest first.
func actions() -> Array[TemperamentAction]:
	var running: Array[TemperamentAction] = []
	running.assign(_actions.values())
	return running


func _rejoin() -> void:
	id = 0
	if _is_joined and not _introduce():
		_is_joined = false
		crowd._entities.erase(entity_id)


func _introduce() -> bool:
	_last_position = null
	var saved: Variant = _request("agent_of", {"entity": entity_id})
	if not crowd.last_error.is_empty():
		return false
	var agent: Variant = saved if saved != null else _request("spawn", {"character": character})
	if agent == null:
		return false
	id = agent
	crowd._agents[id] = self
	_is_disabled = false
	_follow_process_mode()
	_resumed.clear()
	if saved != null:
		for command in crowd._native.resume_commands(id):
			_resumed[command.serial] = false
			crowd._queue.append(command)
		return true
	crowd.identify(id, entity_id)
	if not group.is_empty():
		join(group)
	if sight_mask != 0:
		set_game_rays(true)
	return super()


# Unlike `can_process`, this leaves out a pause of the whole tree.
func _follow_process_mode() -> void:
	var node: Node = self
	while node.process_mode == PROCESS_MODE_INHERIT and node.get_parent() != null:
		node = node.get_parent()
	var is_disabled := node.process_mode == PROCESS_MODE_DISABLED
	if is_disabled != _is_disabled:
		if is_disabled:
			_stays_paused = is_paused()
		_is_disabled = is_disabled
		set_paused(_stays_paused)


func _leave() -> void:
	var cut_short := _take_actions()
	crowd._agents.erase(id)
	if crowd.contains(id):
		crowd.remove(id)
	id = 0
	super()
	# A method must not go on in what is left of its body.
	var wakes_now := not _may_be_half_freed
	for action in cut_short:
		action._stop("removed", wakes_now)


func _send_map(map_or_none: Variant) -> void:
	_request("set_map", {"agent": id, "map": map_or_none})


func _send_position(body: Node) -> void:
	var at: Variant = body.global_position
	var way: Variant = Vector2.ZERO
	if gaze == Gaze.FORWARD:
		way = -body.global_basis.z if body is Node3D else body.global_transform.x
	elif gaze == Gaze.MOTION and typeof(_last_position) == typeof(at):
		var move: Variant = at - _last_position
		if move is Vector3:
			move.y = 0.0
		if move.length() > _SHORTEST_MOVE * crowd.unit:
			way = move
	_last_position = at
	crowd._native.place_agent(id, at, way)


# They are no longer running, but nobody has been told yet.
func _take_actions() -> Array[TemperamentAction]:
	var taken := actions()
	_actions.clear()
	for action in taken:
		action.is_running = false
	return taken


func _run_actions(delta: float) -> void:
	if not _actions.is_empty() and is_inside_tree() and can_process() and not crowd._native.is_paused(id):
		for action: TemperamentAction in _actions.values():
			action._run(delta)


func _obey(command: Dictionary) -> void:
	match command.kind:
		"start":
			# A save may hold the start of an action that has already been resumed.
			if not _resumed.get(command.serial, false):
				if _resumed.has(command.serial):
					_resumed[command.serial] = true
				_actions[command.serial] = TemperamentAction.new(self, command)
				_perform(_actions[command.serial], action_started)
		"instant":
			_perform(TemperamentAction.new(self, command), instant_action)
		"update":
			if _actions.has(command.serial):
				_actions[command.serial]._update(command)
		"stop":
			if _actions.has(command.serial):
				_actions[command.serial]._stop(command.reason)
		"tactic":
			tactic_began.emit(command.tactic, command.target)
		"state":
			state_changed.emit(command.state, command.previous)
		"changed":
			value_changed.emit(command.key, command.value, command.previous)
		"crossed":
			threshold_crossed.emit(command.key, command.threshold, command.rising)
		"route_request":
			route_requested.emit(command.from, command.to, command.within)
		"ray_request":
			if sight_mask == 0:
				rays_requested.emit(command.batch, command.rays)
			elif is_inside_tree():
				answer_rays(command.batch, PhysicsRays.test(self, command.rays))


func _perform(action: TemperamentAction, announcement: Signal) -> void:
	var was_running := action.is_running
	announcement.emit(action)
	# A handler may have ended the action, or freed this node.
	if (was_running and not action.is_running) or not is_instance_valid(self):
		return
	var method := _method_for(action)
	if method.is_valid():
		action._performer = method.get_object_id()
		var result: Variant = await method.callv([action] if method.get_argument_count() > 0 else [])
		if result is bool and not result:
			action.fail()
		else:
			action.succeed()
	elif announcement.get_connections().is_empty() and not _unhandled.has(action.name):
		_unhandled[action.name] = true
		var who: Variant = get_path() if is_inside_tree() else name
		push_warning("temperament: %s: nothing carries out `%s`; write `do_%s`" % [who, action.name, action.name])


func _method_for(action: TemperamentAction) -> Callable:
	var body := get_parent()
	var performer := actor if is_instance_valid(actor) else body
	var method := "do_" + action.name.validate_node_name()
	if performer != null and performer.has_method(method):
		return Callable(performer, method)
	if action.name == "travel" and speed > 0.0 and (body is Node2D or body is Node3D):
		return _slide
	return Callable()


func _slide(action: TemperamentAction) -> void:
	while not action.has_arrived and await action.next_step():
		var body := get_parent()
		body.global_position = action.along_route(body.global_position, speed * crowd.unit * action.delta)
