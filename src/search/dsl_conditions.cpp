#include "metagraph/search/dsl_conditions.h"

#include <algorithm>

#include "metagraph/base/ascii.h"
#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"

namespace metagraph::search::dsl {
namespace {

// The rest is for the few levels that one test, and the sources around it, are compiled to.
static_assert(kMaxLevels + kMaxHops + 10 <= kMaxNesting);

// Atlas indexes most strings as words, and its "like" then looks at each, unless the pattern
// cannot be a word.
bool is_word_pattern(const Field& field, std::string_view pattern) {
  if (field.attribute == nullptr || field.attribute->def->index_type == "STRING") return false;
  return std::ranges::all_of(
      pattern, [](char c) { return ascii::is_alphanumeric(c) || c == '*' || c == '?'; });
}

Operator like_for(const Field& field, std::string_view pattern) {
  if (pattern.find('[') != std::string_view::npos) return Operator::LikeSets;
  return is_word_pattern(field, pattern) ? Operator::LikeWord : Operator::Like;
}

Condition compared(const Field& field, Operator op, std::span<const std::string_view> operands) {
  if (op == Operator::Like) {
    AnyOf any;
    for (const std::string_view& pattern : operands) {
      checkpoint();
      any.parts.emplace_back(Comparison::of(field, like_for(field, pattern), {&pattern, 1}));
    }
    if (any.parts.size() == 1) return std::move(any.parts.front());
    return any;
  }
  Comparison comparison = Comparison::of(field, op, operands);
  if (op != Operator::NotEqual || !field.is_scalar() || field.has_text()) return comparison;
  return AllOf{{std::move(comparison), Comparison::of(field, Operator::NotNull, {})}};
}

// That `condition` holds where `path` ends.
Filter along(const Path& path, Condition condition) {
  if (path.tag != nullptr) condition = Tagged{{path.tag}, inner(std::move(condition))};
  for (std::size_t i = path.hops.size(); i-- > 0;) {
    condition = Through{path.hops[i].holder, path.hops[i].attribute, inner(std::move(condition))};
  }
  return {path.stage, std::move(condition)};
}

class TestCompiler {
 public:
  TestCompiler(catalog::Session& session, const Scope& scope) : session_(session), scope_(scope) {}

  void add_filters(const Test& test, std::vector<Filter>& out) {
    if (test.kind != Test::Kind::And) return out.push_back(filter(test));
    for (const Test& part : test.parts) add_filters(part, out);
  }

 private:
  Filter filter(const Test& test) {
    checkpoint();
    if (!test.parts.empty()) return joined(test);
    const Path subject = scope_.resolve(test.subject);
    if (test.kind == Test::Kind::Compare)
      return on_field(subject, test.subject, test.op, test.operands);
    if (subject.field) {
      test.subject.at.fail(
          Code::DslMisuse, cat(in_quotes(test.subject.text), " is a value, and not an entity"),
          R"(There is no test for null. Write "has" before an attribute that must be set.)");
    }
    const Word& object = test.operands.front();
    if (test.kind == Test::Kind::Has) {
      const Path path =
          test.subject.text.empty() ? scope_.resolve(object) : scope_.extend(subject, object);
      return on_field(path, object, Operator::NotNull, {});
    }
    if (test.kind == Test::Kind::HasTerm) {
      return along(subject, Assigned{terms_called(session_, object.text)});
    }
    if (std::optional<Condition> general = any_or_no_tag(session_.types(), object.text)) {
      return along(subject, *std::move(general));
    }
    return along(subject, Tagged{{&require_tag(session_.types(), object)}});
  }

  Filter joined(const Test& test) {
    std::optional<std::size_t> stage;
    std::vector<Condition> parts;
    for (const Test& part : test.parts) {
      Filter each = filter(part);
      if (stage.value_or(each.stage) != each.stage) {
        first_leaf(part).subject.at.fail(
            Code::DslMisuse,
            R"("or" cannot join tests of the entities on both sides of a reference)",
            "Start from one side, and reach the other with a dotted name such as db.name.");
      }
      stage = each.stage;
      parts.push_back(std::move(each.condition));
    }
    if (test.kind == Test::Kind::And) return {*stage, AllOf{std::move(parts)}};
    return {*stage, AnyOf{std::move(parts)}};
  }

  static Filter on_field(const Path& path, const Word& name, Operator op,
                         std::span<const Word> values) {
    if (!path.field) {
      name.at.fail(Code::DslMisuse, cat(in_quotes(name.text), " is an entity, and not a value"),
                   cat("Test one of its attributes, such as ", abridged(name.text), ".__guid."));
    }
    std::vector<std::string_view> operands;
    for (const Word& value : values) operands.push_back(value.text);
    try {
      return along(path, compared(*path.field, op, operands));
    } catch (const Error& error) {
      if (ends_the_call(error)) throw;
      name.at.fail(Code::DslMisuse, error.message(), error.hint());
    }
  }

  catalog::Session& session_;
  const Scope& scope_;
};

}  // namespace

std::vector<Filter> filters_of(catalog::Session& session, const Scope& scope, const Test& test) {
  std::vector<Filter> filters;
  TestCompiler(session, scope).add_filters(test, filters);
  return filters;
}

std::optional<Condition> any_or_no_tag(const types::Registry& types, std::string_view name) {
  if (name == "_CLASSIFIED") return Tagged{tag_types(types)};
  if (name == "_NOT_CLASSIFIED") return Not{inner(Tagged{tag_types(types)})};
  return std::nullopt;
}

}  // namespace metagraph::search::dsl
