class_name TemperamentEntity
extends TemperamentMember
## Makes its parent a person or a thing that agents can see, use and aim at, and reports where it is.

## Its id in the crowd and in saves. 0 is replaced by one that is made from the node's path.
## Set it before the node enters the tree.
@export var entity_id: int = 0:
	set(value):
		if _is_joined and value != entity_id:
			crowd._fail(self, "set `entity_id` before the node enters the tree")
		else:
			entity_id = value

## The name of the map that it is on, or empty for none.
@export var map: String = "":
	set(value):
		map = value
		if _is_joined:
			_enter_map()

## Its kind among the project's [code]objects[/code], or empty for none.
@export var object: String = "":
	set(value):
		object = value
		if _is_joined:
			crowd.set_object(entity_id, object)

# It is stored so that a `duplicate()` has it too, and makes an id of its own.
@export_storage var _is_id_made := false

var _awaits_map := false
var _is_misplaced := false


func _join() -> bool:
	if entity_id == 0 or (_is_id_made and not _make_room_for(entity_id)):
		entity_id = _id_from_path()
		_is_id_made = true
	if not _make_room_for(entity_id):
		crowd._fail(self, "another node has the entity id %d" % entity_id)
		return false
	if not _introduce():
		return false
	crowd._entities[entity_id] = self
	return true


func _rejoin() -> void:
	if _is_joined and crowd.entity_name(entity_id) == null:
		_introduce()


func _report() -> void:
	if not _is_joined:
		return
	if _awaits_map:
		_enter_map()
	_place()


func _leave() -> void:
	crowd._entities.erase(entity_id)
	# The game may have removed it already.
	crowd._native.request("remove_entity", {"id": entity_id})
	crowd._native.take_error()


func _introduce() -> bool:
	_request("add_entity", {"id": entity_id, "name": get_parent().name})
	if not crowd.last_error.is_empty():
		return false
	if not object.is_empty():
		_request("set_object", {"entity": entity_id, "kind": object})
	# The map's own node may come later in the scene.
	_awaits_map = not map.is_empty()
	if crowd._native.has_map(map):
		_enter_map()
	_place()
	return true


# Six bytes, so that a tool that reads JSON numbers as floats keeps it whole.
func _id_from_path() -> int:
	# A name that Godot has made up differs from run to run.
	var named := get_parent() if name.begins_with("@") else self
	var made := str(named.get_path()).sha256_buffer().decode_u64(0) & 0xFFFF_FFFF_FFFF
	while made == 0 or not _make_room_for(made):
		made += 1
	return made


# Whether the id is free. A node that is on its way out gives it up now, and not at the end of the frame.
func _make_room_for(wanted: int) -> bool:
	var holder: TemperamentEntity = crowd._entities.get(wanted)
	if holder != null and _is_leaving(holder):
		holder._depart()
	return not crowd._entities.has(wanted)


func _enter_map() -> void:
	_awaits_map = false
	_send_map(null if map.is_empty() else map as Variant)


func _place() -> void:
	var body := get_parent()
	if not (body is Node2D or body is Node3D):
		return
	_send_position(body)
	# A fault that lasts is reported once, and not in every frame.
	var error := crowd._native.take_error()
	if not error.is_empty() and not _is_misplaced:
		crowd._fail(self, error)
	_is_misplaced = not error.is_empty()


func _send_map(map_or_none: Variant) -> void:
	_request("set_entity_map", {"entity": entity_id, "map": map_or_none})


func _send_position(body: Node) -> void:
	crowd._native.place_entity(entity_id, body.global_position)
