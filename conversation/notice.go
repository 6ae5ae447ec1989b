package conversation

func (c *Conversation) notice(text string) { c.notices = append(c.notices, text) }

// NoticeOnce tells the user those of the texts that they have not been told. An empty one is skipped.
func (c *Conversation) NoticeOnce(texts ...string) {
	for _, text := range texts {
		if text != "" && !c.said[text] {
			c.said[text] = true
			c.notice(text)
		}
	}
}

// TakeNotices returns what the user is to be told since the last call. The texts can hold any character.
func (c *Conversation) TakeNotices() (notices []string) {
	notices, c.notices = c.notices, nil
	return notices
}
