class_name TemperamentCrowd
extends TemperamentCrowdCalls
## Runs a project for the [TemperamentAgent], [TemperamentEntity] and [TemperamentMap] nodes of a scene.

## The project has loaded, for the first time or after a change.
signal project_loaded
## Any command, also for an agent that has no node. Its [code]kind[/code] says which other keys it has.
signal commanded(command: Dictionary)

const ProjectFiles := preload("project_files.gd")
const _GROUP := &"_temperament_crowds"
const _MSEC_BETWEEN_LOOKS_AT_FILES := 500

## A RON file, or a folder of them. After a change to it in a running game, call [method reload].
@export_file("*.ron") var project: String = "res://ai"
## The same seed and the same calls always give the same commands.
@export var random_seed: int = 0
## Whether it calls [method step] in each physics frame.
@export var auto_step: bool = true
## Whether it follows changes to the project's files. An exported game never does.
@export var reload_on_change: bool = true
## Whether a debug build opens a link for the inspector, and prints its address.
@export var live_link: bool = false

var _files: ProjectFiles
var _is_loaded := false
var _next_look_at_files := 0
var _link_holds_pause := false

# A set of every TemperamentMember, in the order of their arrival.
var _members: Dictionary = {}
# Nodes by their entity id, their agent id and their map's name.
var _entities: Dictionary = {}
var _agents: Dictionary = {}
var _maps: Dictionary = {}
# A set of the maps to build in the next step.
var _due_maps: Dictionary = {}
# Commands that have not been handed out. Handlers may add to it or clear it, so the place in it is kept here too.
var _queue: Array[Dictionary] = []
var _queue_place := 0


func _init() -> void:
	add_to_group(_GROUP)
	# Agents think after the game's own scripts have moved things and reported events.
	process_physics_priority = 100


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_POST_ENTER_TREE:
			_start()
		NOTIFICATION_EXIT_TREE:
			_hold_pause(false)
		NOTIFICATION_PREDELETE:
			# A release build does not check whether an object that it calls has been freed.
			for member: Variant in _members.keys():
				if is_instance_valid(member):
					member._depart()
					member.crowd = null


func _physics_process(delta: float) -> void:
	if reload_on_change and OS.has_feature("editor") and Time.get_ticks_msec() >= _next_look_at_files:
		_next_look_at_files = Time.get_ticks_msec() + _MSEC_BETWEEN_LOOKS_AT_FILES
		if _files.has_changed():
			reload()
	if auto_step and _is_loaded:
		step(delta)


## Whether a project has loaded. Until one has, nodes wait and calls are refused.
func is_loaded() -> bool:
	return _is_loaded


## Reads [member project] again. Agents keep their state. After a fault they carry on as they were.
func reload() -> Error:
	_files = ProjectFiles.new(project)
	_native.load_project(_files.files, _files.root, random_seed)
	if _check(project) != OK:
		if _files.files.is_empty() and project.begins_with("res://") and OS.has_feature("template"):
			push_warning("temperament: an export has the project's files only if the plugin was enabled")
		return FAILED
	if not _is_loaded:
		_is_loaded = true
		configure({"y_is_up": is_3d})
		if live_link and OS.is_debug_build() and is_inside_tree():
			print("temperament inspect --attach ", open_link())
	_log_warnings()
	_each_member(&"_try_to_join")
	project_loaded.emit()
	return OK


## Moves the clock, runs the actions that wait, reports where the bodies are, thinks, and hands out the commands.
func step(delta: float) -> Error:
	if advance(delta) != OK:
		return FAILED
	for agent: Variant in _agents.values():
		# With `Engine.time_scale` at 0, a velocity that is a distance over `delta` would not be a number.
		if delta > 0.0 and is_instance_valid(agent):
			agent._run_actions(delta)
	# Maps come first, since the others may wait to be put on one.
	for map: TemperamentMap in _due_maps.keys():
		if map.is_inside_tree() and not map._is_baking():
			map.rebuild()
	_each_member(&"_report")
	think()
	dispatch()
	return OK


## Hands out the waiting commands as signals and calls. Only a game that calls [method think] itself needs this.
func dispatch() -> void:
	_queue.append_array(_native.take_commands())
	while _queue_place < _queue.size():
		var command := _queue[_queue_place]
		_queue_place += 1
		if _agents.has(command.agent):
			_agents[command.agent]._obey(command)
		commanded.emit(command)
	_clear_queue()
	_log_warnings()


## Changes the settings that are given, and keeps the others.
func configure(changes: Dictionary) -> Error:
	return super(changes.merged(settings()))


## The body of the node that is this entity, or [code]null[/code]. It takes an id or a value that holds one.
func body_of(entity: Variant) -> Node:
	var node: TemperamentEntity = _entities.get(entity.get("entity") if entity is Dictionary else entity)
	return node.get_parent() if node != null else null


## Pauses or resumes one agent. While its node is disabled, it is paused either way.
func set_paused(agent: int, paused: bool) -> Error:
	var node: TemperamentAgent = _agents.get(agent)
	if node == null or not node._is_disabled:
		return super(agent, paused)
	node._stays_paused = paused
	return super(agent, true)


## Makes a call by its name, with its parameters by theirs. [code]request("calls")[/code] lists them all.
func request(call_name: String, arguments: Dictionary = {}) -> Variant:
	var node: TemperamentAgent = _agents.get(arguments.get("agent"))
	if node == null or not node._is_disabled or not _native.is_paused(node.id):
		return super(call_name, arguments)
	# The pause of a disabled node is not the game's to end, and does not go with the agent.
	if call_name == "set_paused" and arguments.get("paused") is bool:
		set_paused(node.id, arguments.paused)
		return null
	if call_name == "extract_agent":
		super.set_paused(node.id, node._stays_paused)
	return super(call_name, arguments)


## All that bears on a later decision. The bodies are the game's to save.
func save() -> PackedByteArray:
	# A node's process mode is the game's to save. Its pause would outlast a restore into a node that is enabled.
	var disabled := _agents.keys().filter(
		func(id: int) -> bool: return _agents[id]._is_disabled and _native.is_paused(id)
	)
	for id: int in disabled:
		super.set_paused(id, _agents[id]._stays_paused)
	var bytes := _native.save()
	for id: int in disabled:
		super.set_paused(id, true)
	_check("save")
	return bytes


## Goes back to a save. Each node takes over the agent that has its entity id, whose actions then start again.
func restore(bytes: PackedByteArray) -> Error:
	# A node that is on its way out would take a saved agent with it.
	for member: Variant in _members.keys():
		if is_instance_valid(member) and TemperamentMember._is_leaving(member):
			member._depart()
	_native.restore(bytes)
	if _check("restore") != OK:
		return FAILED
	_clear_queue()
	var agents_before := _agents.values()
	_agents.clear()
	# A ticket from before may name another action in the save, so none is handed back.
	var cut_short: Array[TemperamentAction] = []
	for agent: TemperamentAgent in agents_before:
		cut_short.append_array(agent._take_actions())
	_each_member(&"_rejoin")
	for action in cut_short:
		action._stop("restored")
	_log_warnings()
	return OK


## Starts a recording from the crowd as it is now. It grows with every call.
func start_recording() -> Error:
	_native.start_recording()
	return _check("start_recording")


## Ends the recording. Store it in a file for [code]temperament inspect[/code] or [code]replay[/code].
func stop_recording() -> PackedByteArray:
	var bytes := _native.stop_recording()
	_check("stop_recording")
	return bytes


## Lets the inspector attach, and gives the address for it. Port 0 is any free one, and an empty token a random one.
func open_link(port: int = 0, token: String = "") -> String:
	if not is_inside_tree():
		_fail("open_link", "the crowd is not in the scene tree")
		return ""
	var address := _native.open_link(port, token)
	# This signal goes on while the tree is paused.
	if _check("open_link") == OK and not get_tree().physics_frame.is_connected(_follow_link):
		get_tree().physics_frame.connect(_follow_link)
	return address


## Closes the link, and ends any pause that the inspector holds.
func close_link() -> void:
	_native.close_link()


## Has the inspector look at this agent.
func select_in_inspector(agent: int) -> void:
	_native.link_select(agent)


func _follow_link() -> void:
	if is_inside_tree():
		_hold_pause(_native.link_is_paused())


# A pause of the game's own is not the inspector's to end.
func _hold_pause(is_wanted: bool) -> void:
	if is_wanted != _link_holds_pause and not (is_wanted and get_tree().paused):
		_link_holds_pause = is_wanted
		get_tree().paused = is_wanted


# A member may be ready before the crowd is, so whichever comes first loads the project.
func _start() -> void:
	if _files == null:
		reload()


# The method may free members.
func _each_member(method: StringName) -> void:
	for member: Variant in _members.keys():
		if is_instance_valid(member) and _members.has(member) and member.is_inside_tree():
			member.call(method)


func _clear_queue() -> void:
	_queue.clear()
	_queue_place = 0


func _log_warnings() -> void:
	for warning in _native.take_warnings():
		push_warning("temperament: " + warning)
