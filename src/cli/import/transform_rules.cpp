// The option `transformers`.

#include <algorithm>

#include "metagraph/base/error.h"
#include "metagraph/base/json_text.h"
#include "metagraph/base/text.h"
#include "metagraph/cli/import/name_parts.h"
#include "metagraph/cli/import/transforms.h"

namespace metagraph::cli::importing {
namespace {

// "type.attribute", or an attribute of any type.
struct Key {
  std::string_view whole;
  std::string_view type;
  std::string_view attribute;
};

// An entity as rules see it, with the parts of its name among its attributes.
class Subject {
 public:
  Subject(Draft& entity, const Surroundings& surroundings)
      : entity_(entity), surroundings_(surroundings), parts_(entity) {}

  Draft& entity() const { return entity_; }
  bool fits(const Key& key) const {
    return key.type.empty() || surroundings_.is_a(entity_, key.type);
  }

  std::optional<std::string> get(const Key& key) {
    if (const std::string* part = parts_.find(key.whole)) return *part;
    const json::Value value = fits(key) ? entity_.get(key.attribute) : json::Value();
    if (value.is_null()) return std::nullopt;
    return value.is_string() ? std::string(value.text()) : json::dump(value);
  }

  bool holds_text(const Key& key) {
    return parts_.find(key.whole) != nullptr ||
           (fits(key) && entity_.get(key.attribute).is_string());
  }

  void set(const Key& key, std::string_view text) {
    if (std::string* part = parts_.find(key.whole)) {
      *part = text;
    } else if (fits(key)) {
      entity_.set_text(key.attribute, text);
    }
  }

  void finish() { parts_.write_to(entity_); }

 private:
  Draft& entity_;
  const Surroundings& surroundings_;
  NameParts parts_;
};

using Test = std::function<bool(Subject&)>;
using Action = std::function<void(Subject&)>;

struct Rule {
  std::vector<Test> tests;
  std::vector<Action> actions;
};

// "VERB: value". Text that starts with no verb, such as a URL, is a value as a whole.
struct Phrase {
  std::string verb;
  std::string_view value;
  std::string_view whole;

  explicit Phrase(std::string_view text) : whole(trimmed(text)) {
    const std::size_t colon = whole.find(':');
    if (colon != std::string_view::npos) {
      verb = upper_case(trimmed(whole.substr(0, colon)));
      value = trimmed(whole.substr(colon + 1));
    } else if (whole == "HAS_VALUE" || whole == "CLEAR" || whole == "TO_LOWER" ||
               whole == "TO_UPPER" || whole == "TOPLEVEL" || whole == "ALL") {
      verb = whole;
    }
  }
};

Key read_key(std::string_view text, const Surroundings& surroundings) {
  text = trimmed(text);
  const std::size_t dot = text.find('.');
  if (dot == std::string_view::npos) return {text, {}, text};
  surroundings.require_type(text.substr(0, dot));
  return {text, text.substr(0, dot), text.substr(dot + 1)};
}

Test read_test(const Key& key, const Phrase& phrase, const Surroundings& surroundings) {
  const std::string& verb = phrase.verb;
  if (verb == "ALL" || (verb == "OBJECTID" && phrase.value == "ALL")) {
    return [](Subject&) { return true; };
  }
  if (verb == "TOPLEVEL" || verb == "OBJECTID") {
    return
        [&surroundings](Subject& subject) { return surroundings.is_top_level(subject.entity()); };
  }
  if (verb == "HAS_VALUE") {
    return [key](Subject& subject) { return !subject.get(key).value_or("").empty(); };
  }
  const bool folds = verb == "EQUALS_IGNORE_CASE" || verb == "STARTS_WITH_IGNORE_CASE";
  const bool is_prefix = verb == "STARTS_WITH" || verb == "STARTS_WITH_IGNORE_CASE";
  const std::string_view sent =
      folds || is_prefix || verb == "EQUALS" ? phrase.value : phrase.whole;
  return [=, wanted = folds ? lower_case(sent) : std::string(sent)](Subject& subject) {
    std::optional<std::string> text = subject.get(key);
    if (text && folds) text = lower_case(*text);
    return text && (is_prefix ? text->starts_with(wanted) : text == wanted);
  };
}

// "old" alone, or a separator and then both texts, as in "= :old=new".
Action replace_prefix(const Key& key, const Phrase& phrase) {
  std::string_view old = phrase.value;
  std::string_view replacement;
  if (const std::size_t colon = old.find(':'); colon != std::string_view::npos) {
    const std::string_view separator = trimmed(old.substr(0, colon));
    old.remove_prefix(colon + 1);
    if (const std::size_t at = old.find(separator); at != std::string_view::npos) {
      replacement = old.substr(at + separator.size());
      old = old.substr(0, at);
    }
  }
  if (old.empty()) {
    throw Error(Code::InvalidParameters, cat(in_quotes(phrase.whole), " names no prefix"),
                "Write REPLACE_PREFIX: = :old=new.");
  }
  return [=](Subject& subject) {
    const std::string text = subject.get(key).value_or("");
    if (text.starts_with(old)) subject.set(key, cat(replacement, text.substr(old.size())));
  };
}

Action read_action(const Key& key, const Phrase& phrase, Transforms& transforms) {
  const std::string& verb = phrase.verb;
  if (verb == "REPLACE_PREFIX") return replace_prefix(key, phrase);
  if (verb == "ADD_CLASSIFICATION") {
    transforms.tags.emplace(phrase.value);
    return [key, tag = phrase.value](Subject& subject) {
      if (subject.fits(key)) subject.entity().add_tag(tag);
    };
  }
  if (verb == "TO_LOWER" || verb == "TO_UPPER") {
    return [key, change = verb == "TO_LOWER" ? lower_case : upper_case](Subject& subject) {
      if (subject.holds_text(key)) subject.set(key, change(*subject.get(key)));
    };
  }
  if (verb == "CLEAR") {
    return [key](Subject& subject) {
      if (subject.fits(key) && subject.get(key)) subject.entity().clear(key.attribute);
    };
  }
  return [key, text = verb == "SET" ? phrase.value : phrase.whole](Subject& subject) {
    subject.set(key, text);
  };
}

void require_shape(json::Value value, bool is_right) {
  if (is_right) return;
  throw Error(Code::InvalidParameters, cat(json::excerpt(value), " has the wrong shape"),
              R"(Write [{"conditions": {"type.attribute": "TEST: value"}, )"
              R"("action": {"type.attribute": "ACTION: value"}}].)");
}

Rule read_rule(json::Value sent, const Surroundings& surroundings, Transforms& transforms) {
  Rule rule;
  require_shape(sent, sent["action"].is_object());
  for (const auto& [part, phrases] : sent.members()) {
    // Misspelt conditions would make the action apply to everything.
    require_shape(sent, (part == "action" || part == "conditions") &&
                            (phrases.is_object() || phrases.is_null()));
    for (const auto& [name, text] : phrases.members()) {
      require_shape(sent, text.is_string());
      const Key key = read_key(name, surroundings);
      if (part == "action") {
        rule.actions.push_back(read_action(key, Phrase(text.text()), transforms));
      } else {
        rule.tests.push_back(read_test(key, Phrase(text.text()), surroundings));
      }
    }
  }
  return rule;
}

}  // namespace

void add_rules(json::Value option, const Surroundings& surroundings, Transforms& transforms) {
  require_shape(option, option.is_array() || option.is_null());
  std::vector<Rule> rules;
  for (const json::Value sent : option.elements()) {
    rules.push_back(read_rule(sent, surroundings, transforms));
  }
  if (rules.empty()) return;
  transforms.edits.emplace_back([rules = std::move(rules), &surroundings](Draft& entity) {
    Subject subject(entity, surroundings);
    for (const Rule& rule : rules) {
      if (!std::ranges::all_of(rule.tests, [&](const Test& test) { return test(subject); }))
        continue;
      for (const Action& action : rule.actions) action(subject);
    }
    subject.finish();
  });
}

}  // namespace metagraph::cli::importing
