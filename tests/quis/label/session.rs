//! Labelling through the library, with no terminal.

use std::time::{Duration, SystemTime};

use quis::{Assessment, Dataset, Error, LabelRequest, LabelSession, Settings, Verdict};
use serde_json::json;

use crate::{queue::with_content, support::*};

fn assessment(project: &Scratch) -> Assessment {
    let config = Settings::from_file(project.path("quis.toml")).unwrap().validate().unwrap();
    Dataset::read(&config).unwrap().assess().unwrap()
}

fn session(project: &Scratch, name: &str) -> LabelSession {
    let mut request = LabelRequest::default();
    request.labeller = Some(name.into());
    assessment(project).label(&request).unwrap()
}

/// Answers the question with this number, and returns its gold rows.
fn answer(session: &mut LabelSession, number: u64, rating: &str) -> Result<String, Error> {
    let mut saved = String::new();
    let save = |rows: &str| {
        saved.push_str(rows);
        Ok::<_, Error>(())
    };
    // Labels that come faster than a person can read would block the verdict.
    let time = SystemTime::now() - Duration::from_secs(1000 - 10 * number);
    session.answer(number, rating, "", time, save)?;
    Ok(saved)
}

#[test]
fn a_session_outlives_its_data_set_and_its_rows_earn_a_verdict() {
    let project = Scratch::project(&with_content(judged("r", &truth(60))), &[], "");
    let mut session = session(&project, "ana");
    let labelling = std::thread::spawn(move || {
        let mut gold = String::new();
        while let Some(question) = session.question().cloned() {
            let rating = truth(60)[question.item[1..].parse::<usize>().unwrap()];
            gold += &answer(&mut session, question.number, rating).unwrap();
        }
        gold
    });
    project.write("gold.jsonl", labelling.join().unwrap());
    let answer = assessment(&project).trust("r");
    assert_eq!((answer.verdict, answer.section[0].n), (Verdict::Pass, 60));
}

#[test]
fn a_question_is_the_same_whatever_the_reviewer_said() {
    let asked = |label, evidence| {
        let evals = with(with_content(judged("r", &[label])), json!({"evidence": evidence}));
        json!(session(&Scratch::project(&evals, &[], ""), "ana").question().unwrap())
    };
    assert_eq!(asked("pass", "It is right."), asked("fail", "It is wrong."));
}

#[test]
fn an_answer_that_is_repeated_off_the_scale_or_not_saved_changes_nothing() {
    let project = Scratch::project(&with_content(judged("r", &truth(3))), &[], "");
    let mut session = session(&project, "ana");
    answer(&mut session, 1, "pass").unwrap();
    assert!(answer(&mut session, 1, "pass").unwrap_err().message.contains("not the one at hand"));
    assert!(answer(&mut session, 2, "maybe").unwrap_err().fix.contains("pass | fail"));
    let full_disk = |_: &str| Err(std::io::Error::other("full"));
    assert!(session.answer(2, "pass", "", SystemTime::now(), full_disk).is_err());
    assert!(session.undo(SystemTime::now(), full_disk).is_err());
    assert_eq!((session.question().unwrap().number, session.labelled(), session.left()), (2, 1, 2));
}

#[test]
fn a_session_passes_over_what_another_has_saved() {
    let project = Scratch::project(&with_content(judged("r", &truth(3))), &[], "");
    let [mut ana, mut ben] = ["ana", "ben"].map(|name| session(&project, name));
    ben.pass_over(&answer(&mut ana, 1, "pass").unwrap());
    assert_eq!(ben.question().unwrap().item, ana.question().unwrap().item);
}

#[test]
fn a_blocker_leaves_no_question_and_blocks_every_answer() {
    let evals = with_content(judged("r", &truth(60)));
    let project = Scratch::project(&evals, &human(&truth(50)), "[trust]\nrequired = ['absent']");
    assert_eq!(session(&project, "ana").question(), None);
    let (assessment, request) = (assessment(&project), LabelRequest::default());
    let [queue, canary] = [assessment.queue(&request, 5), assessment.canary(&request, 5)].map(Result::unwrap);
    assert_eq!([assessment.trust("r").verdict, queue.verdict, canary.verdict], [Verdict::Blocked; 3]);
    assert_eq!([queue.section.items, canary.section.items], [Some(vec![]), Some(vec![])]);
}
