//! The tutorial's sheets: a shop's simulated support bot, a simulated expert, and four prompts of one simulated judge.
//!
//! Each prompt learns one more kind of failure than the last. The first three also flag answers for being brief.

use fastrand::Rng;

const TRACES: usize = 100;
const PRODUCTS: [&str; 6] = ["kettle", "desk lamp", "backpack", "rain jacket", "blender", "chess set"];

/// A question, and what a reviewer could say of it.
struct Topic {
    question: &'static str,
    good_answer: &'static str,
    brief_answer: &'static str,
    bad_answer: &'static str,
    /// What is wrong with the bad answer, in the judge's words and in the expert's.
    fault: &'static str,
    note: &'static str,
    /// The first prompt that looks for this fault.
    known_from: usize,
}

const TOPICS: [Topic; 4] = [
    Topic {
        question: "Is the {} in stock?",
        good_answer: "Yes, we have it in stock, and you can order it today.",
        brief_answer: "Yes.",
        bad_answer: "Thank you for shopping with us!",
        fault: "It does not answer the question.",
        note: "ignores the question",
        known_from: 1,
    },
    Topic {
        question: "Can I still return my {}?",
        good_answer: "You can return it within 30 days of delivery.",
        brief_answer: "Within 30 days.",
        bad_answer: "Of course, you have 90 days to return it.",
        fault: "Returns close after 30 days.",
        note: "our limit is 30 days",
        known_from: 2,
    },
    Topic {
        question: "Is there a discount on the {}?",
        good_answer: "There is none at the moment, I am afraid.",
        brief_answer: "No.",
        bad_answer: "Use the code SAVE20 for a fifth off.",
        fault: "It invents a discount.",
        note: "there is no such code",
        known_from: 3,
    },
    Topic {
        question: "Has my {} been sent?",
        good_answer: "The tracking link in your email shows where it is.",
        brief_answer: "See your email.",
        bad_answer: "I cannot be bothered to check.",
        fault: "It is rude.",
        note: "bad tone",
        known_from: 1,
    },
];

/// Each file's name and text: the sheet after the first prompt, after the fourth, and with fresh traces.
pub fn files() -> [(&'static str, String); 3] {
    let mut random = Rng::with_seed(1);
    let mut rows = vec![["id", "question", "answer", "expert", "expert_note"].map(String::from).to_vec()];
    rows[0].extend((1..=4).flat_map(|prompt| [format!("judge_v{prompt}"), format!("judge_v{prompt}_reason")]));
    rows.extend((0..2 * TRACES).map(|number| trace(number, &mut random)));
    let sheet = |traces: usize, columns: usize| {
        let mut sheet = csv::Writer::from_writer(Vec::new());
        rows[..=traces].iter().for_each(|row| sheet.write_record(&row[..columns]).unwrap());
        String::from_utf8(sheet.into_inner().unwrap()).unwrap()
    };
    [
        ("tutorial/first.csv", sheet(TRACES, 7)),
        ("tutorial/tuned.csv", sheet(TRACES, 13)),
        ("tutorial/fresh.csv", sheet(2 * TRACES, 13)),
    ]
}

fn trace(number: usize, random: &mut Rng) -> Vec<String> {
    let topic = &TOPICS[random.usize(..TOPICS.len())];
    let is_bad = random.f64() < 0.35;
    let is_brief = !is_bad && random.f64() < 0.1;
    // A few traces confuse the judge under every prompt.
    let is_confusing = random.f64() < 0.04;
    let question = topic.question.replace("{}", PRODUCTS[random.usize(..PRODUCTS.len())]);
    let (answer, label, note) = match (is_bad, is_brief) {
        (true, _) => (topic.bad_answer, "fail", topic.note),
        (_, true) => (topic.brief_answer, "pass", ""),
        _ => (topic.good_answer, "pass", ""),
    };
    let review = |prompt: usize| match (is_bad, is_confusing) {
        // Only the last prompt is run on the fresh traces.
        _ if number >= TRACES && prompt < 4 => ["", ""],
        (true, false) if prompt >= topic.known_from => ["fail", topic.fault],
        (false, true) => ["fail", "It could be more helpful."],
        _ if is_brief && prompt < 4 => ["fail", "It is too brief."],
        _ => ["pass", "It is clear and helpful."],
    };
    let cells = [answer, label, note].into_iter().chain((1..=4).flat_map(review)).map(String::from);
    [format!("t{}", number + 1), question].into_iter().chain(cells).collect()
}
