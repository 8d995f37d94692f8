//! A stored file that is not whole is refused with its name and the cause.

use proptest::prelude::*;
use temperament::{Crowd, Definitions, Playback, Recording, Save, SaveFault};

use crate::tick;

fn heist() -> Definitions {
    Definitions::load(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/heist.ron")).unwrap()
}

fn mid_heist() -> Save {
    let mut playback = Playback::new(&heist(), "alarm").unwrap();
    (0..15).for_each(|_| assert!(playback.tick(&mut Vec::new())));
    playback.save()
}

/// Gives edited bytes of the compact form a checksum that matches.
fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&[&bytes[..28], &bytes[32..]].concat());
    bytes[28..32].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn every_cut_and_every_changed_bit_is_refused() {
    let save = mid_heist();
    for (bytes, stride) in [(save.to_bytes(), 1), (save.to_ron().into_bytes(), 37)] {
        for length in (1..bytes.len()).step_by(stride) {
            assert!(
                matches!(Save::from_bytes(&bytes[..length]).unwrap_err().fault(), SaveFault::CutShort),
                "cut at {length}"
            );
        }
        for bit in (0..8 * 50).chain((8 * 50..8 * bytes.len()).step_by(stride)) {
            let mut damaged = bytes.clone();
            damaged[bit / 8] ^= 1 << (bit % 8);
            assert!(Save::from_bytes(&damaged).is_err(), "bit {bit}");
        }
    }
}

#[test]
fn a_refusal_names_the_file_and_the_cause() {
    let (folder, bytes) = (tempfile::tempdir().unwrap(), mid_heist().to_bytes());
    let path = folder.path().join("slot 1.save");
    let with = |at: usize, byte: u8| [&bytes[..at], &[byte], &bytes[at + 1..]].concat();
    for (contents, cause) in [
        (Vec::new(), "it is empty"),
        (bytes[..100].to_vec(), "it is cut short"),
        (with(90, bytes[90] ^ 4), "it is damaged: its checksum does not match"),
        (sealed(with(8, 3)), "it is from a newer version: its format is 3, and this version reads up to 2"),
        (
            mid_heist().to_ron().replacen("format 2", "format 7", 1).into_bytes(),
            "it is from a newer version: its format is 7, and this version reads up to 2",
        ),
        (sealed(with(27, 0x7f)), "its contents are not valid: its length is not the one in its header"),
        (b"PK\x03\x04".to_vec(), "it is not a temperament save, or its first bytes are damaged"),
    ] {
        std::fs::write(&path, contents).unwrap();
        assert_eq!(Save::read(&path).unwrap_err().to_string(), format!("{}: {cause}", path.display()));
    }
    assert!(matches!(Recording::from_bytes(&bytes).unwrap_err().fault(), SaveFault::WrongKind("recording")));
}

#[test]
fn a_length_inside_that_lies_allocates_little() {
    // A map whose `agents` claims to be a list of 2^60.
    let plain = [&[0xa1, 0x66][..], b"agents", &[0x9b, 0x10, 0, 0, 0, 0, 0, 0, 0]].concat();
    let body = miniz_oxide::deflate::compress_to_vec(&plain, 1);
    let lengths = [body.len() as u64, plain.len() as u64].map(u64::to_le_bytes).concat();
    let bytes = sealed([&b"TMPRSAVE\x01\0\0\0"[..], &lengths, &[0; 4], &body].concat());
    let used = allocation_counter::measure(|| {
        assert!(matches!(Save::from_bytes(&bytes).unwrap_err().fault(), SaveFault::Invalid(_)))
    });
    assert!(used.bytes_total < 4 << 20, "{used:?}");
}

#[test]
fn a_body_that_inflates_to_nonsense_is_refused_before_it_fills_memory() {
    let body = miniz_oxide::deflate::compress_to_vec(&vec![0; 16 << 20], 1);
    let lengths = [body.len() as u64, 16 << 20].map(u64::to_le_bytes).concat();
    let bytes = sealed([&b"TMPRSAVE\x01\0\0\0"[..], &lengths, &[0; 4], &body].concat());
    let used = allocation_counter::measure(|| {
        assert!(matches!(Save::from_bytes(&bytes).unwrap_err().fault(), SaveFault::Invalid(_)))
    });
    assert!(used.bytes_total < 1 << 20, "{used:?}");
}

#[test]
fn a_readable_save_survives_what_editors_do_to_it_and_says_how_to_edit_it() {
    let (save, text) = (mid_heist(), mid_heist().to_ron());
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [text.trim_end().into(), format!("{text}\n  \n"), text.replace('\n', " \n"), text.replace('\n', "\r")];
    for bytes in texts.map(String::into_bytes).into_iter().chain([utf16]) {
        assert_eq!(Save::from_bytes(&bytes).unwrap().to_bytes(), save.to_bytes());
    }
    let refusal = Save::from_bytes(text.replace("rook", "pawn").as_bytes()).unwrap_err();
    assert!(refusal.to_string().ends_with("change the checksum on its first line to `none`"), "{refusal}");
}

#[test]
fn a_write_that_fails_leaves_the_earlier_file_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slot.save");
    mid_heist().write(&path).unwrap();
    let earlier = std::fs::read(&path).unwrap();
    let mut permissions = std::fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(&path, permissions).unwrap();
    assert_eq!(Crowd::new(heist(), 0).save().write(&path).unwrap_err().path(), Some(&*path));
    assert_eq!(std::fs::read(&path).unwrap(), earlier);
}

#[test]
fn a_save_that_makes_no_sense_leaves_the_running_crowd_untouched() {
    let (mut crowd, _) = Crowd::load(heist(), &mid_heist()).unwrap();
    let before = crowd.save().to_ron();
    let clashing = unchecked(&before).replace("idx: 2", "idx: 1");
    let refusal = crowd.restore(&Save::from_bytes(clashing.as_bytes()).unwrap()).unwrap_err();
    assert_eq!(refusal.to_string(), "the save: its contents are not valid: its agent ids clash");
    assert_eq!(crowd.save().to_ron(), before);
}

#[test]
fn a_save_fits_inside_a_games_own_and_survives_windows_line_ends() {
    let save = mid_heist();
    let (level, inner): (u32, Save) = serde_json::from_str(&serde_json::to_string(&(3, &save)).unwrap()).unwrap();
    assert_eq!((level, inner.to_bytes()), (3, save.to_bytes()));
    assert_eq!(
        Save::from_bytes(format!("\u{feff}{}", save.to_ron().replace('\n', "\r\n")).as_bytes()).unwrap().to_bytes(),
        save.to_bytes()
    );
}

pub fn unchecked(ron: &str) -> String {
    format!("// temperament save format 1 checksum none\n{}", ron.split_once('\n').unwrap().1)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: proptest::test_runner::RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_save_with_any_numbers_changed_by_hand_never_panics(edits in prop::collection::vec((any::<prop::sample::Index>(), 0..7_usize), 1..4)) {
        static START: std::sync::LazyLock<(Definitions, String)> = std::sync::LazyLock::new(|| (heist(), unchecked(&mid_heist().to_ron())));
        let mut text = START.1.clone();
        for (place, choice) in edits {
            let starts: Vec<usize> = text.match_indices(|letter: char| letter.is_ascii_digit()).map(|(at, _)| at).filter(|&at| at > 45 && " ([".contains(&text[at - 1..at])).collect();
            let start = *place.get(&starts);
            let end = start + text[start..].find(|letter: char| !letter.is_ascii_digit() && letter != '.').unwrap();
            text.replace_range(start..end, ["0", "1", "7", "4000000000", "18446744073709551615", "NaN", "-1"][choice]);
        }
        if let Ok((mut crowd, _)) = Save::from_bytes(text.as_bytes()).and_then(|save| Crowd::load(START.0.clone(), &save)) {
            for _ in 0..4 {
                tick(&mut crowd, 2.0);
                crowd.agents().into_iter().for_each(|agent| _ = crowd.explain(agent).unwrap());
                crate::finish_all(&mut crowd);
            }
            prop_assert_eq!(crowd.len(), 2);
        }
    }
}
