//! Routes on a navmesh, against `polyanya`, which is exact, and `landmass`.

use std::collections::HashMap;
use std::fmt::Write;
use std::hint::black_box;
use std::path::PathBuf;
use std::sync::Arc;

use landmass::{
    Archipelago, ArchipelagoOptions, FromAgentRadius, Island, NavigationMesh, PathStep, PermittedAnimationLinks,
    PointSampleDistance3d, Transform, XYZ,
};
use temperament::{Loader, MapId, Planner, Position};

use crate::dice::Dice;
use crate::measure::{Effort, Row, best_of, in_turns};

const QUERIES: usize = 200;
/// Of the generated mesh, in vertices.
const SIDE: usize = 52;
/// Our mean length may be this many times the shortest.
const LONGEST_MEAN: f64 = 1.02;

type Point = [f32; 2];

struct Level {
    vertices: Vec<Point>,
    /// Anticlockwise.
    triangles: Vec<[usize; 3]>,
    queries: Vec<[Point; 2]>,
}

impl Level {
    /// The one in `$TEMPERAMENT_DATA/meshes`.
    fn published(folder: PathBuf) -> Self {
        let read = |name| std::fs::read_to_string(folder.join("meshes").join(name)).expect("the mesh can be read");
        let (obj, scenario) = (read("iron_harvest.obj"), read("iron_harvest.scen"));
        let numbers = |line: &str, skipped| -> Vec<f32> {
            line.split_whitespace().skip(skipped).map(|word| word.parse().expect("it is a number")).collect()
        };
        let rows = |kind| obj.lines().filter(move |line| line.starts_with(kind)).map(|line| numbers(line, 1));
        Self {
            vertices: rows("v ").map(|row| [row[0], row[1]]).collect(),
            triangles: rows("f ").map(|row| [0, 1, 2].map(|corner| row[corner] as usize - 1)).collect(),
            queries: scenario
                .lines()
                .skip(1)
                .map(|line| numbers(line, 4))
                .map(|n| [[n[0], n[1]], [n[2], n[3]]])
                .collect(),
        }
    }

    /// Uneven triangles, with blocks that do not touch.
    fn generated() -> Self {
        let mut dice = Dice::new(20);
        let vertices: Vec<_> =
            (0..SIDE * SIDE).map(|n| [n % SIDE, n / SIDE].map(|at| 4.0 * at as f32 + 1.8 * dice.unit())).collect();
        let is_built: Vec<_> = (0..SIDE * SIDE).map(|_| dice.unit() < 0.6).collect();
        let is_blocked =
            |x: usize, y: usize| !x.is_multiple_of(3) && !y.is_multiple_of(3) && is_built[y / 3 * SIDE + x / 3];
        let squares = (0..SIDE * (SIDE - 1)).filter(|n| n % SIDE < SIDE - 1 && !is_blocked(n % SIDE, n / SIDE));
        let triangles: Vec<_> = squares.flat_map(|n| [[n, n + 1, n + SIDE + 1], [n, n + SIDE + 1, n + SIDE]]).collect();
        let mut middle = || {
            let corners = triangles[(dice.unit() * triangles.len() as f32) as usize];
            [0, 1].map(|axis| corners.iter().map(|&corner| vertices[corner][axis]).sum::<f32>() / 3.0)
        };
        Self { queries: (0..QUERIES).map(|_| [middle(), middle()]).collect(), vertices, triangles }
    }

    fn planner(&self) -> Planner {
        let mut obj = String::new();
        self.vertices.iter().for_each(|[x, y]| _ = writeln!(obj, "v {x} {y} 0"));
        self.triangles.iter().for_each(|[a, b, c]| _ = writeln!(obj, "f {} {} {}", a + 1, b + 1, c + 1));
        let files =
            Loader::new().file("ai/level.obj", obj).file("ai/main.ron", r#"(maps: {"level": (mesh: "level.obj")})"#);
        Planner::new(&files.load("ai").expect("the mesh loads"), None).expect("a planner needs no character")
    }

    /// With `is_merged`, in its fastest form, whose polygons are as large as they can be.
    fn polyanya(&self, is_merged: bool) -> polyanya::Mesh {
        // It refuses a vertex that no triangle has.
        let (mut vertices, mut numbers) = (Vec::new(), HashMap::new());
        let mut renumber = |old: usize| {
            *numbers.entry(old).or_insert_with(|| {
                vertices.push(self.vertices[old].into());
                vertices.len() - 1
            })
        };
        let triangles = self.triangles.iter().map(|corners| corners.map(&mut renumber)).collect();
        let mut mesh = polyanya::Mesh::try_from(polyanya::Trimesh { vertices, triangles }).expect("the mesh is valid");
        while is_merged && mesh.merge_polygons() {}
        mesh.bake();
        mesh
    }

    fn landmass(&self) -> Archipelago<XYZ> {
        let mesh = NavigationMesh::<XYZ> {
            vertices: self.vertices.iter().map(|&[x, y]| [x, y, 0.0].into()).collect(),
            polygons: self.triangles.iter().map(|corners| corners.to_vec()).collect(),
            polygon_type_indices: vec![0; self.triangles.len()],
            height_mesh: None,
        };
        let mut archipelago = Archipelago::new(ArchipelagoOptions::from_agent_radius(0.5));
        archipelago
            .add_island(Island::new(Transform::default(), Arc::new(mesh.validate().expect("the mesh is valid"))));
        archipelago.update(1.0);
        archipelago
    }
}

fn length(points: impl Iterator<Item = Position>) -> f32 {
    points.collect::<Vec<_>>().windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

/// The time is for one route between two positions, as a list of points.
pub(super) fn route_mesh(effort: Effort) -> Row {
    let level =
        std::env::var_os("TEMPERAMENT_DATA").map_or_else(Level::generated, |folder| Level::published(folder.into()));
    let (load_ns, mut planner) = best_of(3, 1, || level.planner());
    let (plain, merged, archipelago) = (level.polyanya(false), level.polyanya(true), level.landmass());
    let mut ours = |[from, to]: [Point; 2]| {
        planner.set_start(MapId::named("level"), Position::new(from[0], from[1])).expect("the map exists");
        planner.route(Position::new(to[0], to[1]), 0.0).expect("it has a start").points
    };
    let exact = |mesh: &polyanya::Mesh, ends: [Point; 2]| {
        // Its vectors are those of its own version of `glam`, which only inference can name here.
        let [from, to] = ends.map(|point| polyanya::Coords::on_mesh(point.into()));
        mesh.path(from, to).expect("there is a route").length
    };
    let (distance, costs) = (PointSampleDistance3d::from_agent_radius(0.5), HashMap::new());
    let by_landmass = |ends: [Point; 2]| {
        let [from, to] =
            ends.map(|[x, y]| archipelago.sample_point([x, y, 0.0].into(), &distance).expect("it is on the mesh"));
        archipelago.find_path(&from, &to, &costs, PermittedAnimationLinks::All).expect("there is a route")
    };
    let ratios = |find: &mut dyn FnMut([Point; 2]) -> f32| {
        let all: Vec<_> =
            level.queries.iter().map(|&ends| f64::from(find(ends).max(1e-3) / exact(&plain, ends).max(1e-3))).collect();
        (all.iter().sum::<f64>() / all.len() as f64, all.iter().copied().fold(0.0, f64::max))
    };
    let (our_mean, our_worst) = ratios(&mut |ends| length(ours(ends).into_iter()));
    let (their_mean, _) = ratios(&mut |ends| {
        let point = |step| if let PathStep::Waypoint(at) = step { Some(<[f32; 3]>::from(at)) } else { None };
        length(by_landmass(ends).into_iter().filter_map(point).map(|[x, y, _]| Position::new(x, y)))
    });
    let all = || level.queries.iter().copied();
    let [our_time, plain_time, merged_time, landmass_time] = in_turns(
        effort.pick(15, 1),
        level.queries.len(),
        [
            &mut |_| all().for_each(|ends| _ = black_box(ours(ends))),
            &mut |_| all().for_each(|ends| _ = black_box(exact(&plain, ends))),
            &mut |_| all().for_each(|ends| _ = black_box(exact(&merged, ends))),
            &mut |_| all().for_each(|ends| _ = black_box(by_landmass(ends))),
        ],
    );
    let agrees = (0.999..=LONGEST_MEAN).contains(&our_mean);
    (Row::new(our_time).peer("polyanya", plain_time.min(merged_time), agrees).peer("landmass", landmass_time, agrees))
        .figure("mean_excess_percent", 100.0 * (our_mean - 1.0))
        .figure("worst_excess_percent", 100.0 * (our_worst - 1.0))
        .figure("landmass_mean_excess_percent", 100.0 * (their_mean - 1.0))
        .figure("load_ns", load_ns)
}
