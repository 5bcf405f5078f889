package app

import (
	"cmp"

	"darkcosmos/app/internal/kit"
	"darkcosmos/internal/game"
)

// page is that of the screen on top, with what all screens share.
func (s *shell) page() kit.Page {
	shown := s.shown()
	page := shown.page()
	if s.nav.top() != nil && page.Back == nil {
		page.Back = s.nav.back
	}
	if s.nav.base == flying && page.ID != "run" {
		// While the run goes on behind a panel, the pilot must still see it.
		page.Dim = page.Dim || s.room.run.menu || s.room.view.Last.Pause != 0 || causeOf(&s.room.view) != linked
	}
	page.Dim = page.Dim || s.nav.base == atResults && s.nav.top() != nil
	var chat kit.Element
	if s.room != nil && !s.room.showsChat(shown) {
		chat = s.room.newestLine()
	}
	var unplugged kit.Element
	if s.nav.base == flying {
		text := s.room.sofa.unpluggedText()
		unplugged = kit.If(text != "", kit.Panel{Edge: kit.Gold, Child: kit.Strong(text).In(kit.Gold).Centred()})
	}
	page.Notices = kit.Column(page.Notices, unplugged, chat, s.notices.toasts())
	return page
}

func (s *shell) shown() screen {
	if top := s.nav.top(); top != nil {
		return top
	}
	return s.baseScreen()
}

// baseScreen picks the screen that the state calls for, and gives it what it needs.
func (s *shell) baseScreen() screen {
	switch r, base := s.room, s.nav.base; {
	case base == atHome:
		return s.home
	case base == atResults:
		return resultsScreen{s.results, &s.clock, s.wallet, r, s.closeResults}
	case base == leaving:
		return waitScreen{id: "leaving", title: "Leaving…"}
	case base == connecting:
		return r.connectingScreen()
	case causeOf(&r.view) != linked:
		return lostLinkScreen{r}
	case base == inLobby:
		return lobbyScreen{s.nav, r, s.input, s.shopScreen(), s.controlsScreen()}
	case base == loading:
		return r.loadingScreen()
	}
	return s.runScreen()
}

func (s *shell) runScreen() screen {
	r := s.room
	switch offer, choosing := r.offer(); {
	case r.run.menu, r.run.paused && r.mayPause():
		return pauseScreen{s.nav, r, s.input, s.settingsScreen(), s.controlsScreen()}
	case r.run.paused:
	case choosing && r.alone():
		return levelUpScreen{r, offer, s.input.couch() || s.input.thumbs()}
	case choosing:
		return sharedLevelUpScreen{r}
	case r.view.Leading && r.view.Sim.Portal().Stage == game.PortalChoosing:
		return portalScreen{r}
	case len(awaited(&r.view)) > 0 && len(r.downed()) > 0:
		return downScreen{r}
	}
	return playScreen{s.nav, r, s.input, s.prefs}
}

func (s *shell) newHome() *homeScreen {
	h := &homeScreen{
		nav: s.nav, notices: s.notices, input: s.input, options: &s.prefs.options, hosts: s.hosts, joiner: s.joiner,
		shop: s.shopScreen(), feats: featsScreen{s.nav, s.wallet}, settings: s.settingsScreen(), controls: s.controlsScreen(),
		host: s.host, quit: s.stage.Platform.Quit,
	}
	h.address = &kit.Field{
		ID: "address", Label: "Game to join", Placeholder: "Address, code or link", Submit: h.join,
	}
	s.joiner.retype = func(typed string) { h.address.Offer(cmp.Or(typed, h.address.Text)) }
	return h
}

func (s *shell) shopScreen() shopScreen {
	return shopScreen{nav: s.nav, wallet: s.wallet, room: s.room}
}

func (s *shell) settingsScreen() screen {
	return settingsScreen{s.nav, s.prefs, s.hosts, s.pads, s.room != nil}
}

func (s *shell) controlsScreen() controlsScreen {
	return controlsScreen{nav: s.nav, prefs: s.prefs, label: "Got it"}
}

func (s *shell) goHome() {
	s.nav.show(atHome)
	s.notices.problem(s.hosts.load(s.seat))
	s.hosts.start()
	s.home.findLatest()
}

func (s *shell) closeResults() {
	s.results = nil
	if s.room == nil {
		s.goHome()
	} else {
		s.nav.show(inLobby)
	}
}
