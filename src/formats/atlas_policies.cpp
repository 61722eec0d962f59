#include "metagraph/formats/atlas_policies.h"

#include <algorithm>
#include <map>
#include <set>

#include "metagraph/base/interrupt.h"
#include "metagraph/base/text.h"
#include "metagraph/formats/json_fields.h"

namespace metagraph::formats {
namespace {

using catalog::Patterns;
using catalog::PolicyConditions;
using catalog::Privilege;
using catalog::Privileges;
using Texts = std::vector<std::string>;

constexpr Privileges kOfAdmins{Privilege::Export, Privilege::Import, Privilege::Purge,
                               Privilege::Audits, Privilege::Notify};
constexpr Privileges kOfTypes{Privilege::TypeRead, Privilege::TypeCreate, Privilege::TypeUpdate,
                              Privilege::TypeDelete};
constexpr Privileges kOfRelationships{Privilege::RelationshipAdd, Privilege::RelationshipUpdate,
                                      Privilege::RelationshipRemove};

// An entity permission becomes a policy for each of these, since each has subjects of its own.
struct EntityPart {
  std::string_view subjects_field;
  Privileges privileges;
};

constexpr auto kEntityParts = std::to_array<EntityPart>(
    {{"",
      {Privilege::EntityRead, Privilege::EntityCreate, Privilege::EntityUpdate,
       Privilege::EntityDelete}},
     {"classifications", {Privilege::TagAdd, Privilege::TagUpdate, Privilege::TagRemove}},
     {"labels", {Privilege::LabelAdd, Privilege::LabelRemove}},
     {"businessMetadata", {Privilege::BusinessUpdate}}});

Texts texts_in(json::Value owner, std::string_view field) {
  Texts texts;
  for (const json::Value each : array_in(owner, field).elements()) {
    checkpoint();
    if (!each.is_string()) reject(field, owner[field], "an array of strings");
    texts.emplace_back(each.text());
  }
  return texts;
}

// In Atlas, an absent list matches nothing.
Patterns patterns_in(json::Value owner, std::string_view field) {
  Texts patterns = texts_in(owner, field);
  return std::ranges::count(patterns, ".*") > 0 ? Patterns() : std::move(patterns);
}

class Translator {
 public:
  explicit Translator(catalog::Session& session) : session_(session) {}

  AtlasPolicies run(json::Value document) && {
    if (object_in(document, "roles").is_null()) {
      throw Error(Code::InvalidParameters, "the document has no \"roles\"",
                  "Give the content of atlas-simple-authz-policy.json.");
    }
    place_ = "the file";
    note_unknown(document, {"roles", "userRoles", "groupRoles"});
    std::map<std::string, std::set<std::string>, std::less<>> holders;
    for (const char* field : {"userRoles", "groupRoles"}) {
      const json::Value roles = object_in(document, field);
      for (const json::Member& holder : roles.members()) {
        for (const std::string& role : texts_in(roles, holder.key)) {
          holders[role].emplace(holder.key);
        }
      }
    }
    add_revocation();
    for (const json::Member& role : document["roles"].members()) {
      const auto held = holders.extract(std::string(role.key));
      if (held) {
        holders_.assign(held.mapped().begin(), held.mapped().end());
        add_role(role.key, object_in(document["roles"], role.key));
      } else {
        out_.warnings.push_back(cat("no user or group has the role ", in_quotes(role.key)));
      }
    }
    for (const auto& [role, names] : holders) {
      out_.warnings.push_back(cat("the role ", in_quotes(role), " is given, but not defined"));
    }
    return std::move(out_);
  }

 private:
  using Adder = void (Translator::*)(json::Value permission);

  void add_revocation() {
    Privileges checked = Privileges::all();
    checked.remove(Privilege::TagRead);
    checked.remove(Privilege::DataRead);
    out_.policies.push_back({.name = cat(kAtlasPolicyPrefix, "default"),
                             .effect = catalog::PolicyEffect::Revoke,
                             .privileges = checked,
                             .description = "As in Atlas, a role has only what it is granted."});
  }

  void add_role(std::string_view name, json::Value role) {
    place_ = cat("role ", in_quotes(name));
    note_unknown(role, {"adminPermissions", "typePermissions", "entityPermissions",
                        "relationshipPermissions"});
    for (const auto& [kind, add] : std::to_array<std::pair<std::string_view, Adder>>(
             {{"admin", &Translator::add_admin},
              {"type", &Translator::add_type},
              {"entity", &Translator::add_entity},
              {"relationship", &Translator::add_relationship}})) {
      const std::string field = cat(kind, "Permissions");
      for (int number = 1; const json::Value permission : array_in(role, field).elements()) {
        place_ = cat("role ", in_quotes(name), ", ", kind, " permission ", number);
        name_ = cat(kAtlasPolicyPrefix, name, ':', kind, ':', number++);
        const std::size_t before = out_.policies.size();
        try {
          if (!permission.is_object()) reject(field, permission, "an array of objects");
          (this->*add)(permission);
        } catch (const Error& error) {
          throw Error(error.code(), error.message()).within(place_);
        }
        if (out_.policies.size() == before) out_.warnings.push_back(cat(place_, " grants nothing"));
      }
    }
  }

  void add_admin(json::Value permission) {
    note_unknown(permission, {"privileges"});
    grant("", granted(permission, kOfAdmins), {});
  }

  void add_type(json::Value permission) {
    note_unknown(permission, {"privileges", "typeCategories", "typeNames"});
    Privileges privileges = granted(permission, kOfTypes);
    if (!privileges.empty()) privileges.add(Privilege::TypeRead);
    grant("", privileges,
          {.subjects = patterns_in(permission, "typeNames"),
           .categories = patterns_in(permission, "typeCategories")});
  }

  void add_entity(json::Value permission) {
    note_unknown(permission, {"privileges", "entityTypes", "entityIds", "entityClassifications",
                              "classifications", "labels", "businessMetadata", "attributes"});
    if (const Patterns some = patterns_in(permission, "attributes"); some && !some->empty()) {
      out_.warnings.push_back(cat(place_, ": \"attributes\" narrows nothing"));
    }
    if (permission["entityClassifications"].is_null()) {
      out_.warnings.push_back(
          cat(place_, " has no \"entityClassifications\", and covers only entities without tags"));
    }
    for (const auto& [field, privileges] : kEntityParts) {
      grant(field, granted(permission, privileges),
            {.types = patterns_in(permission, "entityTypes"),
             .names = patterns_in(permission, "entityIds"),
             .subjects = field.empty() ? Patterns() : patterns_in(permission, field),
             .covered_tags = patterns_in(permission, "entityClassifications")});
    }
  }

  void add_relationship(json::Value permission) {
    note_unknown(permission, {"privileges", "relationshipTypes", "end1EntityType", "end1EntityId",
                              "end1EntityClassification", "end2EntityType", "end2EntityId",
                              "end2EntityClassification"});
    const auto of_end = [&](int end) {
      return PolicyConditions{
          .types = patterns_in(permission, cat("end", end, "EntityType")),
          .names = patterns_in(permission, cat("end", end, "EntityId")),
          .subjects = patterns_in(permission, "relationshipTypes"),
          .covered_tags = patterns_in(permission, cat("end", end, "EntityClassification"))};
    };
    const Privileges privileges = granted(permission, kOfRelationships);
    if (of_end(1) == of_end(2)) return grant("", privileges, of_end(1));
    for (const int end : {1, 2}) {
      PolicyConditions where = of_end(end);
      where.end = end;
      grant(cat("end", end), privileges, where);
    }
  }

  Privileges granted(json::Value permission, Privileges candidates) {
    Privileges found;
    for (const std::string& pattern : texts_in(permission, "privileges")) {
      for (const Privilege each : candidates.members()) {
        const std::string_view name = info_of(each).name;
        if (equal_ignoring_case(pattern, name) || session_.matches_pattern(pattern, name)) {
          found.add(each);
        }
      }
    }
    return found;
  }

  void grant(std::string_view part, Privileges privileges, const PolicyConditions& where) {
    const auto is_never_met = [](const Patterns& list) { return list && list->empty(); };
    if (privileges.empty() || is_never_met(where.types) || is_never_met(where.names) ||
        is_never_met(where.subjects) || is_never_met(where.categories)) {
      return;
    }
    out_.policies.push_back({.name = cat(name_, part.empty() ? "" : ":", part),
                             .effect = catalog::PolicyEffect::Grant,
                             .privileges = privileges,
                             .roles = holders_,
                             .where = where});
  }

  void note_unknown(json::Value object, std::initializer_list<std::string_view> known) {
    for (const json::Member& member : object.members()) {
      checkpoint();
      if (std::ranges::count(known, member.key) > 0) continue;
      out_.warnings.push_back(cat(place_, ": the key ", in_quotes(member.key), " is ignored"));
    }
  }

  catalog::Session& session_;
  AtlasPolicies out_;
  // Of the permission at hand.
  Texts holders_;
  std::string place_;
  std::string name_;
};

}  // namespace

AtlasPolicies read_atlas_policies(json::Value document, catalog::Session& session) {
  return Translator(session).run(document);
}

}  // namespace metagraph::formats
