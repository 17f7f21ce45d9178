// Asks in which browser pages are to be opened.

import { call } from "../server";
import { useLoad } from "../task";
import type { FieldOf } from "./forms";

export function WhereField() {
  const profiles = useLoad(() => call("logins", {}), []).value?.profiles ?? [];
  return (
    <label>
      Where it is opened
      <select name="where">
        <option value="">In my browser, if that is connected now</option>
        <option value="own">In Tabreel's own browser, with no login</option>
        {profiles.map((profile) => (
          <option key={profile} value={`/${profile}`}>
            With the login {profile}
          </option>
        ))}
      </select>
    </label>
  );
}

export function whereOf(field: FieldOf): { via?: "own"; profile?: string } {
  const where = field("where");
  return where === "own" ? { via: "own" } : { profile: where.slice(1) || undefined };
}
