//! The MiniLM reader, through the public API.
#![cfg(feature = "minilm")]

mod common;

use std::sync::LazyLock;

use temperament_dialogue::MiniLmReader;

static READER: LazyLock<MiniLmReader> = LazyLock::new(|| MiniLmReader::load(MiniLmReader::MODEL).unwrap());

#[test]
#[ignore = "downloads the model"]
fn held_out_lines_are_read_right() {
    let accuracy = common::measure_acts(&*READER, str::to_owned);
    assert!(accuracy.acts_right >= 0.90);
    assert!(accuracy.left_neutral >= 0.85);
    assert!(accuracy.left_calm >= 0.85);
    assert!(accuracy.reversed <= 0.05);
}

#[test]
#[ignore = "downloads the model"]
fn held_out_lines_with_a_typo_are_read_right() {
    assert!(common::measure_acts(&*READER, common::with_typo).acts_right >= 0.85);
}

#[test]
#[ignore = "downloads the model and needs TEMPERAMENT_DATA"]
fn xed_emotions_are_found() {
    let accuracy = common::measure_xed(&*READER);
    assert!(accuracy.macro_f1 >= 0.47);
    assert!(accuracy.left_neutral >= 0.85);
}

#[test]
#[ignore = "downloads the model"]
fn unreadable_text_is_neutral_or_unsure() {
    common::check_unreadable_text(&*READER);
}

#[test]
#[ignore = "downloads the model"]
fn negation_undoes_an_act() {
    common::check_negation(&*READER);
}

#[test]
#[ignore = "downloads the model"]
fn a_folder_is_loaded_unless_its_weights_are_damaged_or_another_models() {
    use temperament_dialogue::Reader;

    let expected = READER.read("you are a marvel");
    let folder = tempfile::tempdir().unwrap();
    let (owner, name) = hf_hub::split_id(MiniLmReader::MODEL);
    let repository = hf_hub::HFClientSync::new().unwrap().model(owner, name);
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        let cached = repository.download_file().filename(file).local_files_only(true).send().unwrap();
        std::fs::copy(cached, folder.path().join(file)).unwrap();
    }
    assert_eq!(MiniLmReader::load(folder.path()).unwrap().read("you are a marvel"), expected);

    let path = folder.path().join("model.safetensors");
    let mut weights = std::fs::read(&path).unwrap();
    let end = weights.len();
    weights[end - 8_000_000..].fill(0);
    std::fs::write(&path, &weights).unwrap();
    assert!(refusal(folder.path()).contains("not the encoder that this reader was trained for"));
    std::fs::write(&path, &weights[..end / 2]).unwrap();
    assert!(refusal(folder.path()).contains(path.to_str().unwrap()));
}

fn refusal(source: impl AsRef<std::path::Path>) -> String {
    let message = MiniLmReader::load(source).unwrap_err().to_string();
    assert!(message.contains("hf download sentence-transformers/all-MiniLM-L6-v2"), "{message}");
    message
}

#[test]
fn a_missing_model_says_how_to_get_it() {
    assert!(refusal("no/such-folder").starts_with("cannot load the model `no/such-folder`: it is neither a folder"));
    let folder = tempfile::tempdir().unwrap();
    assert!(refusal(folder.path()).contains(folder.path().join("config.json").to_str().unwrap()));
}
