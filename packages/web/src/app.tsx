import { render } from "preact";
import { LocationProvider, Route, Router, useLocation } from "preact-iso";
import { LiveProvider, useLive } from "./live.tsx";
import { ComparisonPage } from "./pages/comparison.tsx";
import { EntryPage } from "./pages/entry.tsx";
import { LeaderboardPage } from "./pages/leaderboard.tsx";
import { ReplayPage } from "./pages/replay.tsx";
import { RulesPage } from "./pages/rules.tsx";
import { TrainingPage } from "./pages/training.tsx";
import { UploadPage } from "./pages/upload.tsx";
import { NotFound } from "./parts/page.tsx";
import { SessionProvider, useSession } from "./session.tsx";

const SECTIONS = {
  "/": "Leaderboard",
  "/rules": "Rules",
  "/upload": "Upload",
  "/training": "Training",
};

function Masthead() {
  const { path } = useLocation();
  const { visitor, token, signIn } = useSession();
  const top = `/${path.split("/")[1]}`;
  const section = top === "/boards" || top === "/leaderboard" ? "/" : top;
  return (
    <header class="masthead">
      <a class="brand" href="/">
        <img src="/assets/icon.svg" alt="" width="24" height="24" /> Redoubt
      </a>
      <nav aria-label="Sections">
        {Object.entries(SECTIONS).map(([href, title]) => (
          <a key={href} href={href} aria-current={href === section ? "page" : undefined}>
            {title}
          </a>
        ))}
      </nav>
      {token !== null && (
        <div class="account">
          <bdi>{visitor.team ?? "Organiser"}</bdi>
          <button type="button" onClick={() => signIn(null)}>
            Sign out
          </button>
        </div>
      )}
    </header>
  );
}

function Pages() {
  return (
    <main>
      {useLive().isOffline && (
        <p class="notice warning" role="status">
          The server cannot be reached. This page will catch up when it is back.
        </p>
      )}
      {useSession().wasRevoked && (
        <p class="notice warning" role="status">
          Your token is no longer in force, so you are signed out. <a href="/upload">Sign in</a>{" "}
          with a new one.
        </p>
      )}
      <Router>
        <Route path="/" component={LeaderboardPage} />
        <Route path="/leaderboard" component={LeaderboardPage} />
        <Route path="/boards/:board" component={LeaderboardPage} />
        <Route path="/boards/:board/comparison" component={ComparisonPage} />
        <Route path="/boards/:board/entries/:bundle" component={EntryPage} />
        <Route path="/boards/:board/entries/:bundle/replay" component={ReplayPage} />
        <Route path="/rules/:competition?" component={RulesPage} />
        <Route path="/training" component={TrainingPage} />
        <Route path="/upload" component={UploadPage} />
        <Route default component={NotFound} />
      </Router>
    </main>
  );
}

render(
  <SessionProvider>
    <LiveProvider>
      <LocationProvider>
        <Masthead />
        <Pages />
      </LocationProvider>
    </LiveProvider>
  </SessionProvider>,
  document.body.appendChild(document.createElement("div")),
);
