// The GM's table, or at /players the players' view.

import { type JSX, render } from "preact";
import { useState } from "preact/hooks";
import { Sharable } from "../share/received";
import { useFileChanges } from "../shared/changes";
import { Masthead } from "../shared/masthead";
import { currentPage } from "../shared/platform";
import { ignoreDoubleClicks, ignoreSecondEnter } from "../shared/repeats";
import type { CommandResponse, ShownEntry } from "../shared/service";
import { Trouble } from "../shared/trouble";
import { Clock } from "./clock";
import { Live, useScreen } from "./live";
import { Log } from "./log";
import { Party } from "./party";
import { Players } from "./players";
import { RollPanel } from "./roll";
import { Outdated, Switches } from "./rules";
import { Start } from "./start";

const ENTRIES_AT_FIRST = 20;

function Table(): JSX.Element {
  const [last, setLast] = useState(ENTRIES_AT_FIRST);
  const [isChoosing, setChoosing] = useState(false);
  const { data: screen, error, refresh } = useScreen(last);
  const fileChanges = useFileChanges();
  // A new entry shows at once, without waiting for the rest of the screen.
  const [early, setEarly] = useState<ShownEntry | null>();
  const [latest, setLatest] = useState<CommandResponse>();
  const settled = async (response?: CommandResponse) => {
    setLatest(response);
    setEarly(response?.entry);
    await refresh();
    setEarly(undefined);
  };
  const opened = () =>
    refresh().then(() => {
      setChoosing(false);
      setLatest(undefined);
    });
  return (
    <>
      <Masthead current="table">
        <span class="faint campaign">{screen && `${screen.campaign} · ${screen.status.rules.rules}`}</span>
        {(screen || error) && (
          <button type="button" class="quiet" onClick={() => setChoosing(!isChoosing)}>
            {isChoosing ? "Back to the table" : "Change campaign"}
          </button>
        )}
      </Masthead>
      <Trouble error={error} />
      {(screen === null || isChoosing) && <Start key={fileChanges} opened={opened} withOpening={screen === null} />}
      {screen && (
        <Live.Provider key={screen.campaign} value={{ campaign: screen.campaign, settled }}>
          <main class="table" hidden={isChoosing}>
            <Clock screen={screen} />
            {screen.outdated && <Outdated text={screen.outdated} />}
            <RollPanel screen={screen} />
            <Log screen={screen} early={early} latest={latest} older={() => setLast(last * 2)} />
            <Party screen={screen} />
            <Switches screen={screen} />
          </main>
        </Live.Provider>
      )}
    </>
  );
}

ignoreDoubleClicks();
ignoreSecondEnter();
render(currentPage() === "players" ? <Players /> : <Sharable own={<Table />} />, document.body);
