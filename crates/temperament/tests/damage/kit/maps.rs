//! Map files, and layers painted as PNG images.

use temperament::{Cell, Grid, Loader, RouteSearch, StepCost};

use crate::common::Dice;

const YARD: &str = "type octile\nheight 3\nwidth 4\nmap\n..@.\nGTS.\n..W.\n";
const PNG_MARK: &[u8] = b"\x89PNG\r\n\x1a\n";

pub fn samples() -> Vec<Vec<u8>> {
    let windows = format!("\u{feff}{}\r\n", YARD.replace('\n', "\r\n"));
    let mut samples = vec![YARD.into(), windows.encode_utf16().flat_map(u16::to_le_bytes).collect(), windows.into()];
    samples.push(format!("width 70\nheight 9\nmap\n{}", format!("{}\n", "....@.T".repeat(10)).repeat(9)).into());
    #[cfg(feature = "png")]
    for color in [png::ColorType::Grayscale, png::ColorType::Rgba, png::ColorType::Indexed] {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 4, 3);
        encoder.set_color(color);
        encoder.set_palette(&[9, 99, 199, 255, 0, 0]);
        encoder.write_header().unwrap().write_image_data(&vec![1; 12 * color.samples()]).unwrap();
        samples.push(bytes);
    }
    samples
}

pub fn damage(bytes: &[u8], dice: &mut Dice) -> Vec<u8> {
    if bytes.is_empty() || (str::from_utf8(bytes).is_ok() && dice.one_in(2)) {
        return super::texts::damage(bytes, dice);
    }
    let mut bytes = bytes.to_vec();
    let at = dice.below(bytes.len());
    bytes[at] = b".@T\n 1\0\x01\x02\x04\x10\xff"[dice.below(12)];
    bytes
}

/// Gives each chunk of an image the checksum that lets it be read.
fn sealed(mut image: Vec<u8>) -> Vec<u8> {
    let mut start = PNG_MARK.len();
    while let Some(length) = image[start..].first_chunk().map(|&length| u32::from_be_bytes(length) as usize)
        && let Some((chunk, sum)) = image[start + 4..].split_at_mut_checked(length.saturating_add(4))
        && let Some(sum) = sum.first_chunk_mut()
    {
        *sum = crc32fast::hash(chunk).to_be_bytes();
        start += length + 12;
    }
    image
}

pub fn open(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    for grid in [Grid::from_moving_ai(bytes), Grid::from_rows(&text.lines().collect::<Vec<_>>())] {
        match grid {
            Ok(grid) => cross(grid),
            Err(error) => assert!(error.line() > 0 && error.column() > 0 && error.to_string().len() < 5000, "{error}"),
        }
    }
    let (map, light) =
        if bytes.starts_with(PNG_MARK) { (YARD.as_bytes(), r#"Png("a.png")"#) } else { (bytes, "Level(1)") };
    let project = format!(
        r#"(maps: {{"yard": (file: "a.map", layers: {{"light": {light}}}, places: {{"gate": (1, 0)}})}},
            values: {{"way": "route_cost('gate')"}}, characters: {{"npc": (step_cost: "1 + light")}})"#
    );
    let image = if bytes.starts_with(PNG_MARK) { sealed(bytes.to_vec()) } else { Vec::new() };
    super::game::try_project(&Loader::new().file("a.ron", project).file("a.map", map).file("a.png", image), "a.ron")
}

/// Preparing a map does not change whether it can be crossed.
fn cross(mut grid: Grid) {
    let (from, to) = (Cell::new(0, 0), Cell::new(grid.width() - 1, grid.height() - 1));
    let outcome =
        |grid: &Grid| std::mem::discriminant(&RouteSearch::default().find(grid, &StepCost::uniform(), from, to));
    let plain = outcome(&grid);
    grid.prepare(&[StepCost::uniform()]);
    assert_eq!(outcome(&grid), plain);
}
