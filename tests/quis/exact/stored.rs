//! A draw is stored whole or not at all, and what a release stored still opens.

use std::fs;

use super::*;

/// The fixture has state version 3, gold rows of format 2 and a worksheet of format 2. It is never regenerated.
#[test]
fn a_stored_draw_and_its_labels_still_give_their_proof() {
    let scratch = Scratch::new();
    for (name, bytes) in files_in(&repository().join("tests/fixtures/state-v3")) {
        scratch.write(name.to_str().unwrap(), bytes);
    }
    let cell = exact(&scratch);
    let proof = cell.proof.unwrap();
    assert_eq!((cell.verdict, proof.labels, proof.skipped), (Verdict::Pass, 24, 0));
    // Half the items pass, so each agreement multiplies the wealth of the bet f by 1 + f/4.
    let wealth = [0.1, 0.3, 0.5, 0.7, 0.9].map(|bet: f64| (1.0 + bet / 4.0).powi(TICKETS_IN_THE_FIXTURE));
    assert_close(proof.log_wealth_over, (wealth.iter().sum::<f64>() / 5.0).ln());
}

const TICKETS_IN_THE_FIXTURE: i32 = 24;

#[test]
fn a_file_of_a_draw_that_is_cut_edited_or_gone_is_an_error() {
    let project = with_a_draw("");
    let files = files_in(&project.path("state"));
    let of_draw: Vec<_> = files.iter().filter(|(name, _)| name.to_str().unwrap().starts_with("draw-")).collect();
    assert_eq!(of_draw.len(), 2);
    for (name, whole) in of_draw {
        let (path, mut edited) = (project.path("state").join(name), whole.clone());
        edited[whole.len() / 2] ^= 1;
        for damage in [Some(&whole[..whole.len() - 1]), Some(&edited), None] {
            damage.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
            for command in [&["run"][..], &["draw", "open"]] {
                assert_eq!(project.quis(command).json["error"]["code"], "damaged_state");
            }
        }
        fs::write(&path, whole).unwrap();
    }
}

#[test]
fn a_draw_needs_a_state_folder() {
    let outcome = Scratch::project(&reviews(ITEMS), &[], "").quis(&["draw", "open"]);
    assert!(outcome.code == 2 && outcome.stderr.contains("--state"), "{outcome:?}");
}
