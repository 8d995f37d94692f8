//! Finding and checking the route of a `travel`.

use ordered_float::OrderedFloat;

use super::by_game::{game_route_holds, travel_along};
use super::parts::{Path, part_from, travel_arguments};
use crate::commands::{ArgumentPool, Arguments};
use crate::definitions::{Action, NodeId, Project, Warning};
use crate::exec::{Answer, Thinker, pose_passage};
use crate::formula::DirtyMask;
use crate::route::{Cell, Destination, Ground, LiveMap, progress_along};
use crate::scheduler::{CachedResult, QueryKey, Routing, SAME_PLACE, Terrain, Verdict, is_near};
use crate::store::View;
use crate::value::Position;

/// A destination may drift this share of the distance still to go before the route is found again.
const DRIFT: f32 = 0.2;

/// The map that the agent's routes are found on.
fn own_map(view: View<'_>) -> Option<&LiveMap> {
    view.map().filter(|_| !view.profile().game_routes)
}

fn is_within(view: View, from: Position, to: Position, within: f32) -> bool {
    match own_map(view) {
        Some(map) if within == 0.0 => map.geometry.is_within(from, to, 0.0),
        map => map.map_or(from.distance(to), |map| map.geometry.distance(from, to)) <= within + SAME_PLACE,
    }
}

fn known_path<'v>(view: View<'v>, node: NodeId, thinker: &Thinker) -> Option<&'v CachedResult> {
    let searches = &view.extras()?.searches;
    Some(&searches.results[searches.position(QueryKey::Path(node), thinker.target())?])
}

pub(super) fn find_path(thinker: &mut Thinker, node: NodeId, to: Destination, pool: &mut ArgumentPool) -> Answer<Path> {
    thinker.dependencies.mask |= thinker.project.keys[Project::POSITION].mask;
    if thinker.view().position().is_some_and(|from| is_within(thinker.view(), from, to.at, to.within)) {
        return Answer::Done(Path::Here);
    }
    let (target, asker) = (thinker.target, thinker.asker(QueryKey::Path(node), Some(to.at)));
    thinker.pose(|query, reader, _, dependencies| {
        query.pose_route(reader, Some(to), dependencies);
        query.target = target;
    });
    let Some(index) = thinker.consult(QueryKey::Path(node), true, &mut true) else {
        return if thinker.refuse_again(asker) { Answer::Done(Path::None) } else { Answer::Waiting };
    };
    if is_outdated(thinker, index, to) {
        thinker.dependencies.restless = true;
        return if thinker.refuse_again(asker) { Answer::Done(Path::None) } else { Answer::Waiting };
    }
    let path = &thinker.searches().results[index];
    let (from, Some(to), Verdict::Found) = (path.query.start, path.query.destination(0), path.verdict) else {
        if path.is_news() {
            thinker.refuse(asker);
        }
        if let Some(map) = thinker.profile().map.filter(|_| is_off_map(thinker.view(), to)) {
            thinker.scratch.warn(Warning::OffTheMap(thinker.project.maps[map].span));
        }
        return Answer::Done(Path::None);
    };
    // A search that spans ticks sees the map as it was when it began. The next think searches again.
    if path.fresh && !is_clear_from(thinker, node, None) {
        thinker.dependencies.restless = true;
        return Answer::Waiting;
    }
    let view = thinker.view();
    let Some((path, extras)) = known_path(view, node, thinker).zip(view.extras()) else { return Answer::Waiting };
    let arguments = match (path.query.terrain, from) {
        (Terrain::Grid(map), Some(_)) if !path.route.is_empty() => {
            let geometry = &*view.world.maps[map as usize].geometry;
            if path.query.routing == Routing::Nodes {
                return Answer::Done(part_from(thinker, geometry, (path, 0), pool));
            }
            travel_arguments((view.project, target), to, pool, |route| {
                path.add_points(geometry, route);
                (to.at, None)
            })
        }
        (Terrain::Game, Some(from)) => match extras.searches.game_route(from, to) {
            Some(route) if !route.answered && view.character().waits_for_routes => return Answer::Waiting,
            route => travel_along(thinker, (Some(from), to), route.map_or(&[], |route| &route.points), pool),
        },
        _ => travel_along(thinker, (from, to), &[], pool),
    };
    Answer::Done(Path::Along(Action::TRAVEL, arguments))
}

/// Whether a search that spanned ticks has just answered for another trip than the posed one.
fn is_outdated(thinker: &mut Thinker, index: usize, to: Destination) -> bool {
    let terrain = thinker.scratch.query.terrain;
    let CachedResult { fresh: true, query, .. } = &thinker.searches().results[index] else { return false };
    let (has_changed_maps, start, end) = (query.terrain != terrain, query.start, query.destination(0));
    let view = thinker.view();
    let has_left = |(start, here): (Position, Position)| {
        !is_within(view, start, here, 0.0) && start.distance(here) > DRIFT * here.distance(to.at)
    };
    has_changed_maps
        || start.zip(view.position()).is_some_and(has_left)
        || end.is_some_and(|end| has_drifted(thinker, end.at, to))
}

fn is_off_map(view: View, to: Destination) -> bool {
    to.within == 0.0 && own_map(view).is_some_and(|map| map.cell_at(to.at).is_none())
}

/// What to add to "it has no way", where more can be said.
pub(super) fn why_no_way(thinker: &Thinker, node: NodeId, to: Destination) -> String {
    let view = thinker.view();
    let Some(map) = own_map(view) else { return String::new() };
    let passage = known_path(view, node, thinker).map(|path| &path.query.passage);
    let tolls = passage.map_or(&[][..], |passage| &passage.tolls);
    let barred = map.geometry.links.kinds.iter().zip(tolls).filter(|(_, toll)| !toll.is_finite());
    let conditions = barred.filter_map(|(&kind, _)| view.project.link_kinds[kind].when.as_ref());
    let conditions: Vec<_> = conditions.take(3).map(|when| view.project.text_of(when)).collect();
    let ends = view.position().and_then(|here| map.cell_at(here)).zip(map.cell_at(to.at));
    let is_walled_off = to.within == 0.0 && ends.is_some_and(|(a, b)| !map.geometry.may_connect(&map.grid, a, b));
    if view.position().is_some_and(|here| map.cell_at(here).is_none()) {
        ": it is outside its map".to_owned()
    } else if is_off_map(view, to) {
        ", which is outside its map".to_owned()
    } else if to.within == 0.0 && map.cell_at(to.at).is_some_and(|cell| !map.grid.is_open(cell)) {
        ", which is blocked; with `within` it could stop nearby".to_owned()
    } else {
        // Only another search could tell which of these stands in the way.
        let links = (!conditions.is_empty())
            .then(|| format!("it cannot take the links that need {}", conditions.join(", or ")));
        let side =
            passage.map(|passage| passage.cells_across(&map.geometry)).filter(|&side| side > 1 && !is_walled_off);
        let width = side.map(|side| format!("its `width` needs gaps of {side} cells"));
        links
            .into_iter()
            .chain(width)
            .zip(["; perhaps because", ", or because"])
            .map(|(cause, lead)| format!("{lead} {cause}"))
            .collect()
    }
}

/// The part that starts at this point of the node's route, if the rest of that route still serves.
pub(super) fn next_part(
    thinker: &mut Thinker,
    (node, to): (NodeId, Destination),
    first: u32,
    pool: &mut ArgumentPool,
) -> Option<Path> {
    let path = known_path(thinker.view(), node, thinker).filter(|path| path.verdict == Verdict::Found)?;
    let (start, goal) =
        path.way.get(first as usize).zip(path.query.destination(0)).map(|(start, goal)| (start.at, goal))?;
    if has_drifted(thinker, goal.at, to) || !is_clear_from(thinker, node, Some(start)) {
        return None;
    }
    let view = thinker.view();
    Some(part_from(thinker, &own_map(view)?.geometry, (known_path(view, node, thinker)?, first as usize), pool))
}

pub(super) fn has_drifted(thinker: &mut Thinker, end: Position, to: Destination) -> bool {
    if end == to.at || is_within(thinker.view(), end, to.at, 0.0) {
        return false;
    }
    thinker.dependencies.mask |= thinker.project.keys[Project::POSITION].mask;
    let view = thinker.view();
    let floors = match own_map(view) {
        Some(map) => (!map.geometry.is_grid()).then_some(map.geometry.coordinates.up),
        None => view.profile().game_routes.then_some(view.world.up),
    };
    view.position().is_none_or(|here| !is_near(end, to.at, DRIFT * (here.distance(to.at) - to.within), floors))
}

pub(super) fn path_holds(thinker: &mut Thinker, node: NodeId, to: Destination, travel: &Arguments) -> bool {
    thinker.dependencies.mask |= DirtyMask::WALLS;
    if has_drifted(thinker, travel.goal().unwrap_or(to.at), to) {
        return false;
    }
    if thinker.profile().game_routes {
        return game_route_holds(thinker, node, travel);
    }
    let (view, world) = (thinker.view(), thinker.world);
    let (here, Some(map)) = (view.position(), view.profile().map) else { return true };
    let live = &world.maps[map as usize];
    match known_path(view, node, thinker) {
        Some(path) if path.query.terrain != Terrain::Grid(map) => return false,
        Some(path) if path.query.routing == Routing::Nodes => return is_clear_from(thinker, node, here),
        Some(path) if path.verdict == Verdict::Found && !path.may_be_blocked(live) => return true,
        // A reload has dropped the route, and its points alone do not tell which nodes it needs.
        None if !live.geometry.moves_like_grid() || live.geometry.is_smooth() => return false,
        _ => {}
    }
    // A door that closes behind the agent does not matter.
    thinker.dependencies.mask |= thinker.project.keys[Project::POSITION].mask;
    let route = travel.route();
    let ahead = &route[nearest(route.iter().copied(), here)..];
    ahead.windows(2).all(|step| {
        let ends = live.geometry.cell(step[0]).zip(live.geometry.cell(step[1]));
        ends.is_some_and(|(from, to)| is_step_open(live, from, to))
    })
}

fn is_step_open(map: &LiveMap, from: Cell, to: Cell) -> bool {
    [to, Cell::new(from.x, to.y), Cell::new(to.x, from.y)]
        .into_iter()
        .all(|cell| cell == from || map.grid.is_open(cell))
}

/// The position of the point that is nearest to the agent, or 0.
fn nearest(points: impl Iterator<Item = Position>, here: Option<Position>) -> usize {
    let distance = |at: Position| OrderedFloat(here.map_or(0.0, |here| here.distance(at)));
    points.enumerate().min_by_key(|&(_, at)| distance(at)).map_or(0, |(index, _)| index)
}

/// Whether the agent can still take the node's route on a map: all of it, or what lies ahead of a position.
fn is_clear_from(thinker: &mut Thinker, node: NodeId, here: Option<Position>) -> bool {
    let world = thinker.world;
    let Some(Terrain::Grid(map)) = known_path(thinker.view(), node, thinker).map(|path| path.query.terrain) else {
        return true;
    };
    let (live, geometry) = (&world.maps[map as usize], &*world.maps[map as usize].geometry);
    thinker.pose(|query, reader, _, dependencies| pose_passage(&mut query.passage, reader, geometry, dependencies));
    let (passage, Some(path)) = (&thinker.scratch.query.passage, known_path(thinker.view(), node, thinker)) else {
        return true;
    };
    let is_barred = |link| passage.toll(geometry, link).is_none() || live.shut.binary_search(&link.link()).is_ok();
    let are_links_open = |first: usize| !path.way.iter().skip(first + 1).filter_map(|point| point.link).any(is_barred);
    if !path.may_be_blocked(live) && passage.width == path.query.passage.width && are_links_open(0) {
        return true;
    }
    let progress = here.map_or(0.0, |here| progress_along(&path.way, here));
    let is_clear = if matches!(geometry.ground, Ground::Waypoints(_)) {
        // The nearest waypoint may still be far ahead.
        let mut ahead = path.way.iter().skip((progress + 1.001) as usize).filter_map(|point| live.cell_at(point.at));
        ahead.all(|cell| live.grid.is_open(cell)) && are_links_open((progress + 0.5) as usize)
    } else if path.query.routing == Routing::Nodes {
        let own = here.and_then(|here| live.cell_at(here));
        let own = own.and_then(|own| path.route.iter().rposition(|&cell| cell == own));
        let passed = own.unwrap_or_else(|| nearest(path.route.iter().map(|&cell| geometry.middle(cell)), here));
        path.route.iter().skip(passed + 1).all(|&cell| passage.fits(geometry, live.grid.view(), cell))
            && are_links_open((progress + 0.5) as usize)
    } else {
        path.route.windows(2).all(|step| is_step_open(live, step[0], step[1]))
    };
    thinker.dependencies.mask |= thinker.project.keys[Project::POSITION].mask;
    is_clear
}
