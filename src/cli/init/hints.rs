//! What the words in the name of a key or a file suggest about it.

/// Words that suggest one meaning. One that ends in `*` stands for every word that starts with it.
#[derive(Clone, Copy)]
pub struct Hint(&'static str);

impl Hint {
    pub const RATING: Self = Self(
        "label* verdict* score* rating* grade result decision judgment* judgement* correct* pass passed winner prefer* \
         choice outcome predict* vote* eval evaluation assessment",
    );
    pub const HUMAN: Self = Self("human* gold* truth expert* annotat* manual expected");
    pub const JUDGE: Self = Self("judge* llm gpt* auto ai predict* claude gemini llama* grader evaluator");
    pub const RATER: Self = Self("judge grader evaluator annotator rater reviewer labeler labeller worker");
    pub const RATED: Self = Self("checked reviewed rated graded judged labelled labeled annotated");
    pub const ID: Self = Self("id uid uuid qid key idx index ticket");
    pub const DIMENSION: Self = Self("aspect criteria criterion metric dimension");
    pub const RUBRIC: Self = Self("prompt rubric");
    pub const CONFIDENCE: Self = Self("certainty");
    pub const ERROR: Self = Self("err exception");
    pub const VERSION: Self = Self("version");
    pub const CONTENT: Self =
        Self("question query instruction input context* answer response output completion messages conversation");
    /// Numbers and flags that are not ratings.
    pub const MEASURE: Self = Self(
        "token* latency time ms seconds count num n length cost temperature seed turn year duration epoch step rank \
         trial run attempt* retries cached difficulty version unnamed certainty probability",
    );

    pub fn fits(self, name: &str) -> bool {
        words(name).iter().any(|word| self.has(word))
    }

    fn has(self, word: &str) -> bool {
        self.0.split(' ').any(|known| known.strip_suffix('*').map_or(known == word, |start| word.starts_with(start)))
    }
}

/// The words of a name such as `meta.taskId`, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut follows_lower_case) = (String::new(), false);
    for letter in name.chars() {
        if letter.is_uppercase() && follows_lower_case {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
        follows_lower_case = letter.is_lowercase();
    }
    spaced.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).map(String::from).collect()
}

/// The name without the words that say whose rating it is, such as `fluency` for `human_fluency_score`.
pub fn subject(name: &str) -> String {
    let is_own = |word: &String| {
        ![Hint::HUMAN, Hint::JUDGE].iter().any(|hint| hint.has(word))
            && !["score", "label", "rating"].contains(&word.as_str())
    };
    Vec::from_iter(words(name).into_iter().filter(is_own)).join("_")
}
