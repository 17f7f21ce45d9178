// What a first run shows.

import { Icon } from "../parts/icon";
import { SampleButton } from "../scripts/shelf";
import { Connect } from "../settings/connect";

export function Welcome() {
  return (
    <div class="welcome">
      <h2 class="hero">Welcome to Tabreel</h2>
      <p class="lead">Read any tab, keep what matters, and have routine tasks done for you.</p>
      <Connect isConnected={false} />
      <div class="card start">
        <h2 class="row">
          <Icon name="play" /> Try a script
        </h2>
        <p class="note">
          Run a sample on a practice site, then redesign the site and watch the script find its way. No set-up
          is needed.
        </p>
        <SampleButton />
      </div>
    </div>
  );
}
