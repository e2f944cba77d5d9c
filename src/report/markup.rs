//! Text and numbers for HTML and SVG.

/// Text that stays text, between tags or in a quoted attribute.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for sign in text.chars() {
        match sign {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '"' => escaped.push_str("&quot;"),
            '\'' => escaped.push_str("&#39;"),
            // XML has no way to write these.
            _ if sign.is_control() || matches!(sign, '\u{FFFE}' | '\u{FFFF}') => {
                escaped.push(char::REPLACEMENT_CHARACTER);
            }
            _ => escaped.push(sign),
        }
    }
    escaped
}

pub fn is_whole_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|sign| sign.is_ascii_digit())
}

/// A whole number of any size, with commas between its thousands. Other text is left as it is.
pub fn grouped(number: impl ToString) -> String {
    let mut text = number.to_string();
    if is_whole_number(&text) {
        for comma in (1..text.len()).rev().skip(2).step_by(3) {
            text.insert(comma, ',');
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_and_numbers_are_grouped() {
        assert_eq!(escape("<a b=\"&'\">\x1b"), "&lt;a b=&quot;&amp;&#39;&quot;&gt;\u{FFFD}");
        let texts = ["", "999", "1000", "123456", "1234567", "1234.5"].map(grouped);
        assert_eq!(texts, ["", "999", "1,000", "123,456", "1,234,567", "1234.5"]);
    }
}
