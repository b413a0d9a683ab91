"""Who may see and do what. Every read of a conference's data starts from a function here.

What a function does not return is denied. A conflict hides a document from every role, the
chair's too. To *manage* a document is to read all about it: a chair manages them all, a track's
chair those of the track, and a handler the one that they stand in for. To *oversee* one is to
know its referees, as its area chair does too. What a member may *do* is a `Right`.
docs/architecture.md has the rules as a table.
"""

from conference.policy.accounts import (
    accounts_claiming,
    awaited_members,
    chaired_by,
    has_a_part,
    invitations,
    membership,
    memberships,
    open_invitations,
    past_and_present_places,
)
from conference.policy.areas import (
    askable_members,
    bids_to_choose_by,
    documents_as,
    managed_roles,
    may_approve,
    members_free_for,
    members_to_suggest,
    reminded_lately,
    visible_approvals,
    visible_roles,
    visible_separations,
)
from conference.policy.authors import (
    ANSWERS_PAPER,
    TOLD_DECISION,
    comments_for_authors,
    expects_authors,
    extendable_drafts,
    known_conferences,
    listable_questions,
    listed_submissions,
    managed_answers,
    managed_files,
    managed_releases,
    managed_submissions,
    managed_versions,
    may_let_authors_in,
    may_read_field,
    named_committee,
    own_files,
    own_places,
    own_submissions,
    public_conferences,
    revised_versions,
    visible_answers,
    visible_responses,
    with_a_public_list,
    with_known_answers,
)
from conference.policy.bids import (
    biddable_documents,
    offerable_documents,
    require_say_in_conflicts,
    visible_bids,
    visible_clearances,
    visible_conflicts,
)
from conference.policy.committee import (
    assignable_members,
    holds_own_work,
    invitation_links,
    invited_members,
    known_aliases,
    may_pass_link_on,
    own_operations,
    own_uploads,
    papers_that_tell_of,
    visible_log,
    visible_mail,
    visible_members,
    visible_referees,
)
from conference.policy.documents import (
    about_managed_documents,
    authors_of,
    declarable_documents,
    documents_of_both,
    handled_documents,
    hidden_identifiers,
    in_need_of_a_handler,
    managed_documents,
    not_in_conflict,
    open_documents,
    overseen_documents,
    visible_documents,
    visible_tracks,
)
from conference.policy.matching import hidden_keys
from conference.policy.publications import (
    affinities_to_choose_by,
    own_affinities,
    own_publications,
    publications_to_choose_by,
    visible_publications,
)
from conference.policy.rankings import (
    area_scope,
    decision_on,
    placing_scope,
    ranked_documents,
    ranking_scope,
    unranked_keys,
)
from conference.policy.reviews import (
    choosable_documents,
    comment_audiences,
    earlier_comments,
    is_concluded,
    managed_reviews,
    may_name,
    may_name_referee,
    may_read_answer,
    may_recommend,
    may_write_meta_review,
    overseen_reviews,
    own_comments,
    own_meta_reviews,
    own_review,
    own_review_locked,
    own_reviews,
    referees_to_preview,
    require_meta_writer,
    review_to_write,
    reviewing_has_begun,
    reviews_held,
    second_reviews,
    signs_for_authors,
    unasked_drafts,
    visible_assignments,
    visible_comments,
    visible_meta_reviews,
    visible_reviews,
    visible_revisions,
)
from conference.policy.rights import Right, Rights, can, require
from conference.policy.roles import (
    chairs_addresses,
    holds_role,
    is_the_last_chair,
    managers,
    manages,
    oversees,
)
from conference.policy.search import (
    known_referees,
    known_rounds,
    known_tracks,
    knows_authors_with_texts,
    telling_reviews,
    with_known_authors,
    with_known_decisions,
    with_known_referees,
    with_known_texts,
)
from conference.policy.tags import (
    changeable_lists,
    visible_edited_values,
    visible_edits,
    visible_lists,
    visible_taggings,
    visible_tags,
)
