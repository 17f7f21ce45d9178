// Says why a list may be shorter than a person expects.

import { address } from "../route";
import { call } from "../server";
import { useLoad } from "../task";

export function useOnlyAllowed(): boolean {
  const { value } = useLoad((following) => call("settings", {}, following), []);
  return value?.some(({ name, value }) => name === "only_allowed_sites" && value === "true") ?? false;
}

export function OnlyAllowed({ things }: { things: string }) {
  return (
    <p class="notice warning">
      <span>
        Tabreel is set to read only the sites that you have allowed, so {things} from other sites are hidden.{" "}
        <a href={address("settings", "sites")}>Allow a site, or change that.</a>
      </span>
    </p>
  );
}
