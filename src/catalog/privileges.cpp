#include "metagraph/catalog/privileges.h"

#include <array>

#include "metagraph/base/error.h"
#include "metagraph/base/text.h"
#include "metagraph/types/names.h"

namespace metagraph::catalog {
namespace {

constexpr std::array<PrivilegeInfo, kPrivilegeCount> kPrivileges{{
    {"entity-read", Level::Read, HeldOn::Entity},
    {"entity-create", Level::Write, HeldOn::Entity},
    {"entity-update", Level::Write, HeldOn::Entity},
    {"entity-delete", Level::Write, HeldOn::Entity},
    {"entity-read-classification", Level::Read, HeldOn::Entity, SubjectKind::Tag},
    {"entity-add-classification", Level::Write, HeldOn::Entity, SubjectKind::Tag},
    {"entity-update-classification", Level::Write, HeldOn::Entity, SubjectKind::Tag},
    {"entity-remove-classification", Level::Write, HeldOn::Entity, SubjectKind::Tag},
    {"entity-add-label", Level::Write, HeldOn::Entity, SubjectKind::Label},
    {"entity-remove-label", Level::Write, HeldOn::Entity, SubjectKind::Label},
    {"entity-update-business-metadata", Level::Write, HeldOn::Entity,
     SubjectKind::BusinessMetadata},
    {"add-relationship", Level::Write, HeldOn::Entity, SubjectKind::Relationship},
    {"update-relationship", Level::Write, HeldOn::Entity, SubjectKind::Relationship},
    {"remove-relationship", Level::Write, HeldOn::Entity, SubjectKind::Relationship},
    {"type-read", Level::Read, HeldOn::Type, SubjectKind::Type},
    {"type-create", Level::Admin, HeldOn::Type, SubjectKind::Type},
    {"type-update", Level::Admin, HeldOn::Type, SubjectKind::Type},
    {"type-delete", Level::Admin, HeldOn::Type, SubjectKind::Type},
    {"admin-export", Level::Read, HeldOn::Tenant},
    {"admin-import", Level::Write, HeldOn::Tenant},
    {"admin-purge", Level::Admin, HeldOn::Entity},
    {"admin-audits", Level::Admin, HeldOn::Tenant},
    {"service-notification-post", Level::Write, HeldOn::Tenant},
    {"data-read", Level::Read, HeldOn::Entity},
}};

}  // namespace

std::string_view name_of(Level level) {
  constexpr std::array<std::string_view, 3> kNames{"read", "write", "admin"};
  return kNames[static_cast<std::size_t>(level)];
}

const PrivilegeInfo& info_of(Privilege privilege) {
  return kPrivileges[static_cast<std::size_t>(privilege)];
}

Privileges Privileges::from_bits(std::uint64_t bits) {
  Privileges set;
  set.bits_ = static_cast<std::uint32_t>(bits & ((1U << kPrivilegeCount) - 1));
  return set;
}

std::vector<Privilege> Privileges::members() const {
  std::vector<Privilege> found;
  for (int number = 0; number < kPrivilegeCount; ++number) {
    if (const auto each = static_cast<Privilege>(number); has(each)) found.push_back(each);
  }
  return found;
}

Privilege privilege_called(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Privilege each : Privileges::all().members()) {
    if (equal_ignoring_case(name, names.emplace_back(info_of(each).name))) return each;
  }
  throw Error(Code::InvalidParameters, cat(in_quotes(name), " is not a privilege"),
              types::did_you_mean(name, names));
}

}  // namespace metagraph::catalog
