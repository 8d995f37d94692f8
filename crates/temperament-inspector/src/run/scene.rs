//! The world at one tick: maps, where everyone is, and where they are going.

use serde_json::{Value, json};
use temperament::{AgentId, Cell, Crowd, FieldId, MapId, Position};

use super::player::entity_name;

/// A larger map is sampled at every second, third or further cell.
const MOST_CELLS_ACROSS: u16 = 192;
const MOST_ROUTE_POINTS: usize = 200;
/// A layer's values are sent as the letters `a` to `z`.
const SHADES: f32 = 25.0;

pub(super) fn scene(crowd: &Crowd, agents: &[AgentId]) -> Value {
    let mut maps: Vec<MapId> = agents.iter().filter_map(|&agent| crowd.map_of(agent).ok()?).collect();
    maps.sort_unstable();
    maps.dedup();
    let things = crowd.entities().filter(|&entity| crowd.agent_of(entity).is_none()).filter_map(|entity| {
        let at = crowd.get_field(entity, FieldId::POSITION).ok()?.as_position()?;
        Some((entity_name(crowd, entity), point(at)))
    });
    json!({
        "maps": maps.into_iter().filter_map(|id| map(crowd, id)).collect::<Vec<_>>(),
        "agents": agents.iter().map(|&agent| figure(crowd, agent)).collect::<Vec<_>>(),
        "things": things.collect::<Vec<_>>(),
    })
}

fn point(Position { x, y, .. }: Position) -> [f64; 2] {
    [x, y].map(|part| (f64::from(part) * 100.0).round() / 100.0)
}

fn figure(crowd: &Crowd, agent: AgentId) -> Option<Value> {
    let at = crowd.position(agent).ok()??;
    let travel = crowd.running_actions(agent).ok()?.find(|running| !running.arguments.route().is_empty());
    let route = travel.as_ref().map_or(&[][..], |travel| travel.arguments.route());
    let reached = (0..route.len()).min_by(|&a, &b| route[a].distance(at).total_cmp(&route[b].distance(at)));
    let ahead = &route[reached.unwrap_or_default()..];
    let kept = ahead.chunks(ahead.len().div_ceil(MOST_ROUTE_POINTS).max(1)).filter_map(|stretch| stretch.last());
    let map = crowd.map_of(agent).ok()?.and_then(|map| crowd.definitions().map_name(map));
    Some(json!({"map": map, "at": point(at), "route": kept.copied().map(point).collect::<Vec<_>>()}))
}

fn map(crowd: &Crowd, id: MapId) -> Option<Value> {
    let (grid, definitions) = (crowd.grid(id).ok()?, crowd.definitions());
    let (width, height) = (grid.width(), grid.height());
    let stride = usize::from(width.max(height).div_ceil(MOST_CELLS_ACROSS));
    let cells = || (0..height).step_by(stride).flat_map(|y| (0..width).step_by(stride).map(move |x| Cell::new(x, y)));
    let layers = grid.layer_names().enumerate().filter_map(|(index, name)| {
        let layer = grid.layer(index)?;
        let values = || cells().map(|Cell { x, y }| layer[usize::from(y) * usize::from(width) + usize::from(x)]);
        // A heatmap is shaded from 0 to at least 1, so that its fading shows.
        let (low, high) = values().fold((0.0_f32, 1.0_f32), |(low, high), value| (low.min(value), high.max(value)));
        let shade = |value: f32| char::from(b'a' + ((value - low) / (high - low) * SHADES).round().min(SHADES) as u8);
        Some(json!({"name": name, "low": low, "high": high, "cells": values().map(shade).collect::<String>()}))
    });
    Some(json!({
        "name": definitions.map_name(id)?,
        "width": width,
        "height": height,
        "stride": stride,
        "open": cells().map(|cell| if grid.is_open(cell) { '.' } else { '@' }).collect::<String>(),
        "layers": layers.collect::<Vec<_>>(),
        "places": definitions.places(id).ok()?.map(|(name, cell)| (name, [cell.x, cell.y])).collect::<Vec<_>>(),
    }))
}
